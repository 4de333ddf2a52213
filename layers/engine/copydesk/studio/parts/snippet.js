// Makes the snippet of a search result readable. The server cuts it from the source, markup and all.

// The cut may fall inside a piece of markup, so an end of the snippet can stand for an end of that.
const BLOCK_TAG = /<\/?(?:p|br|div|ul|ol|li|h[1-6]|blockquote)(?:\s[^<>]*)?(?:\/?>|(?=…$))/g;
const INLINE_TAG = /<\/?(?:a|span|strong|em|b|i|code)(?:\s[^<>]*)?(?:>|(?=…$))/g;
const LINK = /(?:!?\[|(?<=^…))(?<words>[^[\]]*)\]\([^()]*?(?:\)|(?=…$))/g;
const BOLD_MARK = /\*\*/g;
const HEADING_OR_TABLE_MARK = /(?<=^|\s|^…)(?:#{2,6}|\||[|:]*-{3}[-|:]*)(?=\s|…?$)/g;

// A row may have room for only 30 characters, and the match has to be among them.
const MOST_CHARS_BEFORE_A_MATCH = 15;

/**
 * @param {string} snippet
 * @param {string} query
 */
export function snippetInWords(snippet, query) {
  const text = withoutMarkup(snippet);
  const [firstWord] = query.replaceAll('"', " ").trim().split(/\s+/);
  const match = text.toLowerCase().indexOf(firstWord.toLowerCase());
  if (match <= MOST_CHARS_BEFORE_A_MATCH) return text;
  const lead = [...text.slice(0, match)].slice(-MOST_CHARS_BEFORE_A_MATCH).join("");
  const leadInWholeWords = lead.slice(lead.indexOf(" ") + 1);
  return `…${leadInWholeWords}${text.slice(match)}`;
}

/** @param {string} snippet */
function withoutMarkup(snippet) {
  return snippet
    .replace(BLOCK_TAG, " ")
    .replace(INLINE_TAG, "")
    .replace(LINK, "$<words>")
    .replace(BOLD_MARK, "")
    .replace(HEADING_OR_TABLE_MARK, "");
}
