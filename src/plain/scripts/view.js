/**
 * Which page this is, and what it says. See `View` in `ground.rs`.
 * @param {Finder} finder
 */
({ select, squeeze, isVisible, shownText }) => {
  const labels = select('a, button, [role=menuitem], input[type=submit]').filter((one) => /log|sign/i.test(one.outerHTML));
  const saying = (/** @type {RegExp} */ words) => labels.filter((one) => words.test(squeeze(one.ariaLabel || one.textContent || one.getAttribute('value'))));
  const headings = select('h1, [role=heading][aria-level="1"]').filter(isVisible);
  return {
    title: document.title,
    headings: (headings.length ? headings : select('h2').filter(isVisible)).slice(0, 3).map((one) => squeeze(shownText(one).replaceAll('\u200b', ''))),
    hasDialog: select('dialog[open], [role=dialog], [role=alertdialog], [aria-modal=true]').some(isVisible),
    classes: select('body, main, [role=main]').flatMap((one) => [...one.classList]).filter((name) => /^(?!(has|no|with|is)-)[a-z-]+$/.test(name)),
    text: squeeze(document.body?.innerText.slice(0, 50000)),
    asksPassword: select('input[type=password]').filter(isVisible).length === 1,
    offersSignOut: saying(/^(log|sign)[ -]?(out|off)\b/i).length > 0,
    offersSignIn: saying(/^(log|sign)[ -]?(in|on)\b/i).some(isVisible),
  };
};
