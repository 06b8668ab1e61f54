// Every page works without this script. It adds "back" buttons, guards against a double submit,
// and renews each element that has data-live="SECONDS" from the same address.
'use strict';

for (const button of document.querySelectorAll('[data-back]')) {
  button.hidden = history.length < 2;
  button.addEventListener('click', () => history.back());
}

document.addEventListener('submit', (event) => {
  if (event.target.ariaBusy === 'true') {
    event.preventDefault();
  } else if (event.target.method === 'post') {
    event.target.ariaBusy = 'true';
  }
});
window.addEventListener('pageshow', () => {
  document.querySelectorAll('form').forEach((form) => form.removeAttribute('aria-busy'));
});

const regions = () => [...document.querySelectorAll('[data-live]')];
const served = new Map(regions().map((region) => [region.id, region.outerHTML]));
const announcer = document.body.appendChild(document.createElement('p'));
announcer.className = 'unseen';
announcer.setAttribute('role', 'status');

function replace(region, fresh) {
  const selection = getSelection();
  const beingCopied = !selection.isCollapsed && region.contains(selection.anchorNode);
  if (served.get(region.id) === fresh.outerHTML || beingCopied) {
    return;
  }
  served.set(region.id, fresh.outerHTML);
  const focused = region.contains(document.activeElement) && document.activeElement.href;
  if (fresh.dataset.announce !== region.dataset.announce) {
    announcer.textContent = fresh.dataset.announce;
  }
  region.replaceWith(fresh);
  [...fresh.querySelectorAll('a')].find((link) => link.href === focused)?.focus({preventScroll: true});
}

async function renew() {
  const response = await fetch(location.href);
  if (response.status === 401 || response.status === 404) {
    location.reload(); // the page that says why
    return;
  }
  if (!response.ok) {
    throw new Error(response.statusText);
  }
  const page = new DOMParser().parseFromString(await response.text(), 'text/html');
  for (const region of regions()) {
    replace(region, page.getElementById(region.id));
  }
}

function schedule() {
  const seconds = Number(regions()[0]?.dataset.live);
  // The address of a refused form takes only its POST.
  if (seconds > 0 && !document.getElementById('refused')) {
    setTimeout(async () => {
      if (!document.hidden) {
        document.getElementById('offline').hidden = await renew().then(() => true, () => false);
      }
      schedule();
    }, seconds * 1000);
  }
}

schedule();
