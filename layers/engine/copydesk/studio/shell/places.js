import { collectionLink } from "../core/router.js";
import { may, session } from "../core/session.js";
import { labelOf } from "../core/words.js";

/** Everywhere that this user may go, by heading. */
export function places() {
  const collection = (each) => ({ href: collectionLink(each.name), label: labelOf(each), icon: "files" });
  const site = [
    { href: "#/audit", label: "Audit", icon: "list-checks", role: "viewer" },
    { href: "#/replace", label: "Find and replace", icon: "replace", role: "editor" },
    { href: "#/changes", label: "Changes", icon: "rotate-ccw-clock", role: "editor" },
    { href: "#/setup", label: "Setup", icon: "settings-2", role: "admin" },
  ];
  return { Content: session.get().collections.map(collection), Site: site.filter(({ role }) => may(role)) };
}
