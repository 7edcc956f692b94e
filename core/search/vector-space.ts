type Vector = Map<string, number>;

/** For each feature, the documents that have it and its weight in each. */
export type Postings = Map<string, { documents: number[]; weights: number[] }>;

export function invert(vectors: readonly Iterable<readonly [string, number]>[]): Postings {
  const postings: Postings = new Map();
  for (const [document, vector] of vectors.entries()) {
    for (const [feature, weight] of vector) {
      const list = postings.get(feature) ?? { documents: [], weights: [] };
      if (list.documents.push(document) === 1) postings.set(feature, list);
      list.weights.push(weight);
    }
  }
  return postings;
}

/** Adds one feature of a query to the scores of just those documents that have it. */
export function accumulate(postings: Postings, feature: string, weight: number, scores: Float64Array): void {
  const list = postings.get(feature);
  if (!list) return;
  const { documents, weights } = list;
  for (let at = 0; at < documents.length; at++) {
    const document = documents[at] as number;
    scores[document] = (scores[document] as number) + weight * (weights[at] as number);
  }
}

function toUnitLength(vector: Vector): Vector {
  let squares = 0;
  for (const weight of vector.values()) squares += weight * weight;
  const length = Math.sqrt(squares);
  for (const [feature, weight] of vector) vector.set(feature, weight / length);
  return vector;
}

export function countEach(features: Iterable<string>): Vector {
  const counts: Vector = new Map();
  for (const feature of features) counts.set(feature, (counts.get(feature) ?? 0) + 1);
  return counts;
}

/** Adds `share` of the query's cosine with each document to `scores`. */
export type VectorSpace = (query: string[], share: number, scores: Float64Array) => void;

/**
 * tf-idf over an inverted index. A document is its own features followed by those of its examples. Together the
 * examples weigh about as much as the document, so that a busy skill's traffic cannot drown its description.
 */
export function createVectorSpace(documents: readonly string[][][]): VectorSpace {
  const frequency = countEach(documents.flatMap((texts) => [...new Set(texts.flat())]));
  const weigh = (features: string[]): Vector => {
    const vector = countEach(features);
    for (const [feature, count] of vector) {
      const rarity = 1 + Math.log((1 + documents.length) / (1 + (frequency.get(feature) ?? 0)));
      vector.set(feature, (1 + Math.log(count)) * rarity);
    }
    return toUnitLength(vector);
  };
  const postings = invert(
    documents.map(([own = [], ...examples]) => {
      const centre = weigh(own);
      for (const example of examples) {
        for (const [feature, weight] of weigh(example))
          centre.set(feature, (centre.get(feature) ?? 0) + weight / Math.sqrt(examples.length));
      }
      return toUnitLength(centre);
    }),
  );
  return (query, share, scores) => {
    for (const [feature, weight] of weigh(query)) accumulate(postings, feature, share * weight, scores);
  };
}

/** The positions of the highest scores, best first. The earlier one wins a tie. */
export function best(scores: Float64Array, count: number): number[] {
  const top: number[] = [];
  let floor = Number.NEGATIVE_INFINITY;
  for (let position = 0; position < scores.length; position++) {
    const score = scores[position] as number;
    if (score <= floor) continue;
    const place = top.findIndex((other) => (scores[other] as number) < score);
    top.splice(place < 0 ? top.length : place, 0, position);
    if (top.length > count) top.pop();
    if (top.length === count) floor = scores[top[count - 1] as number] as number;
  }
  return top;
}
