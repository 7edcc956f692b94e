/** A skill as of its current version. */
export interface SkillSummary {
  name: string;
  description: string;
  version: number;
  hash: string;
  /** Null for a version that 0.1.0 stored, until its files have been read again. */
  hash_with_modes: string | null;
  team: string;
  /** Its SKILL.md, relative to the workspace if inside it. Null if it was never read from this disk. */
  path: string | null;
  /** It is out of the library, and kept for the runs and proposals that refer to it. */
  removed: boolean;
  /** Only traffic has shown it, so there is no folder behind this version. */
  seen_in_traffic: boolean;
  /** When the current version was first stored, in ISO 8601. */
  created_at: string;
}

export interface VersionSummary {
  id: string;
  version: number;
  hash: string;
  description: string;
  files: string[];
  /** The commit that it was imported or installed from. */
  source: string | null;
  /** It has only the text that agents were given, and was first loaded at `created_at`. */
  seen_in_traffic: boolean;
  created_by: string;
  created_at: string;
}

export interface SkillDetail extends SkillSummary {
  /** Newest first, without candidates. */
  versions: VersionSummary[];
}
