/**
 * Finds the texts with a time that differs in every run, and gives each with a form that does not, such as "… ago".
 * @param {boolean} isShown Whether the page is to show those forms, until the next call.
 */
(isShown) => {
  const world = /** @type {{ steadied?: Map<Text, string> }} */ (globalThis);
  for (const [text, original] of world.steadied ?? []) unnoticed(() => (text.data = original));
  const steadied = (world.steadied = new Map());
  /** @type {[string, string][]} */
  const found = [];
  // Walking a long page takes far longer than searching its text.
  const hint = /ago\b|just now|vor |il y a|hace |há |前/i;
  const footers = [...document.querySelectorAll('footer, [role=contentinfo], #footer, .footer')];
  /** How long the server took, in a footer. */
  const took = /\b\d+(([.,]\d+)? ?[mµ]s|[.,]\d+ ?s(ec(onds)?)?)\b/g;
  const isTimed = footers.some((footer) => footer.textContent?.match(took));
  if (!isTimed && !hint.test(document.body?.textContent ?? '') && !document.querySelector('[datetime]')) return found;

  /** A longer text is prose, whose times do not move. */
  const LONGEST = 100;
  const span = String.raw`(?:(?:about|over|almost|less than|half) )?(?:\d+|an?|a few) ?(?:(?:sec(?:ond)?|min(?:ute)?|h(?:ou)?r|day|week|month|year)s?|[smhdw])`;
  /** @type {[RegExp, string][]} */
  const forms = [
    [new RegExp(String.raw`\b${span} ago\b|\bjust now\b`, 'gi'), '… ago'],
    [/\bvor (?:etwa |ein paar )?(?:\d+|eine[rm]) (?:Sekunde|Minute|Stunde|Tag|Woche|Monat|Jahr)e?n?\b/gi, 'vor …'],
    [/\b(il y a|hace|há) (?:environ )?(?:\d+|une?|una|uma?) (?:se[cg][ou]nd|minut|heure|hora|jour|d[ií]a|sem(?:ain|an)|mois|m[eê]s|an|año)\p{L}{0,3}/giu, '$1 …'],
    [/\d+ ?(?:秒|分|分钟|時間|小时|日|天|週間|周|[かヶ个]月|年)前/g, '…前'],
  ];
  const onlySpan = new RegExp(String.raw`^\s*${span}\s*$`, 'i');

  /** @param {Text} text @param {Element | null} owner */
  function steadyForm({ data }, owner) {
    if (/^\s*(now|yesterday|last \w+)\s*$/i.test(data) && owner?.matches('[datetime]')) return '… ago';
    // A link or a tooltip may hold only the span.
    if (onlySpan.test(data) && /^\s*ago\b/.test(owner?.nextSibling?.textContent ?? '')) return '…';
    const rest = isTimed && footers.some((footer) => footer.contains(owner)) ? data.replace(took, '…') : data;
    return forms.reduce((words, [form, steadily]) => words.replace(form, steadily), rest);
  }

  /** @type {(Document | ShadowRoot)[]} */
  const roots = [document];
  for (const root of roots) {
    const walker = document.createTreeWalker(root, NodeFilter.SHOW_ELEMENT | NodeFilter.SHOW_TEXT);
    for (let node; (node = walker.nextNode());) {
      if (node instanceof Element && node.shadowRoot) roots.push(node.shadowRoot);
      if (!(node instanceof Text) || node.data.trim().length > LONGEST) continue;
      const words = steadyForm(node, node.parentElement ?? (root instanceof ShadowRoot ? root.host : null));
      if (words === node.data || node.parentElement?.closest('script, style, textarea, pre, code, [contenteditable]')) continue;
      found.push([node.data, words]);
      if (!isShown) continue;
      steadied.set(node, node.data);
      const text = node;
      unnoticed(() => (text.data = words));
    }
  }
  return found;
};
