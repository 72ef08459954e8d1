/** Options for `csv-stringify`. Text that a spreadsheet would run as a formula gets an apostrophe before it. */
export const FOR_SPREADSHEETS = {
  // Without it, Excel does not read the file as UTF-8.
  bom: true,
  escape_formulas: true,
  // In some locales a semicolon starts a new cell, and a formula could follow it.
  quoted_string: true,
};
