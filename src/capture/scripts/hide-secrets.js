/**
 * Turns secrets into dots. It runs in our own world, so the page never sees the list.
 * @param {string[]} secrets
 */
(secrets) => {
  const secretName = /pass(word|wd|code|phrase)|secret|token|api.?key|private.?key|one-time-code|cc-(number|csc)|\bt?otp\b/i;
  /** @param {string | null | undefined} text */
  const holdsOne = (text) => secrets.some((secret) => text?.includes(secret));

  /** @type {(Document | ShadowRoot)[]} */
  const roots = [document];
  for (const root of roots) {
    for (const element of root.querySelectorAll('*')) {
      if (element.shadowRoot) roots.push(element.shadowRoot);
    }
    for (const field of /** @type {NodeListOf<HTMLInputElement>} */ (root.querySelectorAll('input, textarea'))) {
      const { name, id, autocomplete, value, type } = field;
      const isSecret = value && (secretName.test(`${name} ${id} ${autocomplete}`) || holdsOne(value));
      if (isSecret && !/submit|button|reset|hidden/.test(type)) field.style.setProperty('-webkit-text-security', 'disc', 'important');
    }
    // Walking a long page takes far longer than searching its text.
    if (secrets.length === 0 || !holdsOne((root instanceof Document ? root.documentElement : root)?.textContent)) continue;
    const walker = document.createTreeWalker(root, NodeFilter.SHOW_TEXT);
    for (let text; (text = /** @type {Text | null} */ (walker.nextNode()));) {
      const hidden = secrets.reduce((words, secret) => words.replaceAll(secret, '••••••••'), text.data);
      if (hidden !== text.data && !text.parentElement?.matches('script, style')) text.data = hidden;
    }
  }
};
