export interface InputFile {
  /** The name that the user knows it by. */
  path: string;
  /** Where its bytes are. For an upload, that is a temporary place. */
  location: string;
  /** The user chose this very file, so it is never passed over quietly. */
  named: boolean;
}
