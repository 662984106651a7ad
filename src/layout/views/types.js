// Filters the list of types, and fills a type in when it is opened.
const types = [...document.querySelectorAll('details')];
const search = document.querySelector('input');
function fill(type) {
  const template = type.querySelector('template');
  if (template) template.replaceWith(template.content);
}
function filter() {
  const words = search.value.toLowerCase().split(/\s+/);
  const found = types.filter(type => {
    const names = type.dataset.names.toLowerCase();
    type.hidden = !words.every(word => names.includes(word));
    return !type.hidden;
  });
  if (found.length === 1) found[0].open = true;
  document.querySelector('output').value = `${found.length} of ${types.length}`;
}
document.addEventListener('toggle', event => fill(event.target), true);
search.addEventListener('input', filter);
filter();
