/**
 * Readies the page for a snapshot, and defines changedSinceSnapshot() and unnoticed(). Returns the number of its elements.
 * @param {boolean} holdsStill Whether to pause endless animations, so that axe sees the moment that the snapshot does.
 */
(holdsStill) => {
  // What is fading in counts as there. A long animation may be one that hides a message, so it runs on.
  for (const animation of document.getAnimations()) {
    const end = Number(animation.effect?.getComputedTiming().endTime);
    if (animation.playState !== 'running') continue;
    if (animation.playbackRate && end <= 2000) animation.finish();
    if (holdsStill && end === Infinity) {
      const { currentTime } = animation;
      animation.pause();
      // Without this, it would pause only at the next frame.
      if (currentTime !== null) animation.currentTime = currentTime;
    }
  }

  let changed = false;
  /** Loading lazy images is our doing. @param {MutationRecord[]} records */
  const matter = (records) => records.some((record) => record.attributeName !== 'loading');
  const observer = new MutationObserver((records) => {
    changed ||= matter(records);
    if (changed) observer.disconnect();
  });
  /** @type {(Document | ShadowRoot)[]} */
  const roots = [document];
  let count = 0;
  for (const root of roots) {
    observer.observe(root, { subtree: true, childList: true, attributes: true, characterData: true });
    for (const element of root.querySelectorAll('*')) {
      count++;
      if (element.shadowRoot) roots.push(element.shadowRoot);
    }
  }
  const moving = () => roots.some((root) => root.getAnimations().some((animation) => animation.playState === 'running'));
  globalThis.changedSinceSnapshot = () => (changed ||= matter(observer.takeRecords())) || moving();
  globalThis.unnoticed = (change) => {
    changed ||= matter(observer.takeRecords());
    change();
    observer.takeRecords();
  };
  return count;
};
