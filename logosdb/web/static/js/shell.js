// Commands for the user to run. Each names the database, or it would work on another.

let flag = "";

/** A word as a POSIX shell must be given it. */
export const shellWord = (word) =>
  /^[\w.:/@+-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;

export const useDatabase = (location) => (flag = ` --db ${shellWord(location)}`);

export const command = (text) => (text.includes(" --db ") ? text : text + flag);
