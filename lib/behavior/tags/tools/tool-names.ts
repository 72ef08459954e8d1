import { names } from "../shell/words";

// What the scaffolds call their tools.
export const SUBMITS = names("submit finish mark_task_complete task_complete attempt_completion");
export const OPENS = names("open open_file create create_file");
export const SHOWS_FILE = names("view read read_file view_file open open_file filemap notebookread");
export const SEARCHES = names(`
  grep glob ls list_dir list_directory list_files search search_dir search_file find_file grep_search file_search
  codebase_search search_file_content search_files find list read_many_files goto scroll_up scroll_down`);
export const WRITES = names("create write write_file create_file write_to_file");
export const EDITS = names(
  "edit multiedit patch str_replace insert replace edit_file search_replace replace_in_file notebookedit undo_edit append",
);
export const RUNS_PYTHON = names("execute_ipython_cell run_ipython python ipython execute_code");

// What they call each argument, in order of preference.
export const REMOVED = "old_str old_string oldString oldText search";
export const ADDED = "new_str new_string newString newText insert_text replace text content";
export const PATH = "path file_path filePath dir_path notebook_path target_file filename file absolute_path";
export const PATCH = "input patch patchText";
export const WRITTEN = "file_text content contents text";
