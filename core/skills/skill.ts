/** What a SKILL.md says, read leniently. */
export interface SkillDocument {
  name: string;
  description: string;
  /** The text after the frontmatter. */
  body: string;
}

export interface SkillFile {
  /** Relative to the skill's folder, with forward slashes. */
  path: string;
  content: Uint8Array;
  /** Unset for SKILL.md, and where modes are unknown: on Windows, and in a version that 0.1.0 stored. */
  executable?: boolean;
}

/** The content of a skill's folder at one moment. */
export interface SkillSnapshot {
  name: string;
  description: string;
  /** Of its files' paths and bytes, and of which are executable. */
  hash: string;
  /** The text of SKILL.md. */
  text: string;
  /** Every file, SKILL.md among them, sorted by path. */
  files: SkillFile[];
}

/** A snapshot that has been stored. It never changes. */
export interface SkillVersion extends SkillSnapshot {
  id: string;
  team: string;
  /** Null for a proposal's candidate, which gets its number when it is approved. */
  version: number | null;
  /** It has only the text that agents were given, perhaps without its frontmatter. */
  seen_in_traffic?: boolean;
}
