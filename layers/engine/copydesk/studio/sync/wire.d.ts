// The shapes of the sync's and the git settings' JSON. Only the type check loads this file.

import type { Ref } from "../core/wire.js";

export type GitMode = "commit" | "pull-request";

export interface GitConflict extends Ref {
  file: string;
  reviewId: string;
  /** Which of each place's two wordings in that review is the developer's. */
  developerSide: "ours" | "theirs";
}

export interface SyncStatus {
  connected: boolean;
  mode?: GitMode;
  branch?: string;
  commit: string | null;
  /** Whether all of that commit has come in. */
  settled: boolean;
  waiting: number;
  conflicts: GitConflict[];
  problems: { file: string; message: string }[];
  progress?: { done: number; total: number };
  syncedAt?: string;
  error?: string;
}

export interface Connection {
  url: string;
  branch: string;
  folder: string;
  mode: GitMode;
  forge?: string;
  credential?: "token" | "app";
  appId?: string;
}

export interface ConnectionTest {
  id: string;
  state: "waiting" | "passed" | "failed";
  passed: string[];
  problem?: string;
  at?: string;
}

export interface GeneratedFile {
  path: string;
  readOnly?: string;
}

export interface GitSettings {
  connection: Connection | null;
  candidate: Connection | null;
  test: ConnectionTest | null;
  readOnly?: string;
  llmsTxtFile: GeneratedFile;
  jsonLdFile: GeneratedFile;
  webhook: { url: string; secretFrom?: "settings" | "setup"; secret?: string };
}
