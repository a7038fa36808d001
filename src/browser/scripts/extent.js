/** The number of the document's elements, and their mean depth. */
(() => {
  let [elements, nesting] = [0, 0];
  for (let level = [...document.children], depth = 1; level.length; depth++) {
    elements += level.length;
    nesting += level.length * depth;
    const below = [];
    for (const parent of level) {
      for (let child = parent.firstElementChild; child; child = child.nextElementSibling) below.push(child);
    }
    level = below;
  }
  return [elements, Math.floor(nesting / (elements || 1))];
});
