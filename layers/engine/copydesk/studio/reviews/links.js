// The addresses of reviews, in Studio and in the API.

export const INBOX_LINK = "#/reviews";

/** @param {string} id */
export function reviewLink(id) {
  return `${INBOX_LINK}/${encodeURIComponent(id)}`;
}

/** @param {string} id */
export function reviewUrl(id) {
  return `/api/reviews/${encodeURIComponent(id)}`;
}
