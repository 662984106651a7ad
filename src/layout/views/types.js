// Searches and filters the list of types, makes the overview, and fills a type in when it is opened.
const list = document.querySelector('main');
const search = document.querySelector('input');
const choice = document.querySelector('select');
const overview = document.querySelector('nav');
const types = [...list.children].map(element => ({
  element,
  names: [...element.querySelectorAll('summary b, summary i')].map(name => name.textContent),
  fields: element.dataset.fields.toLowerCase(),
}));

function fill(element) {
  const template = element.querySelector('template');
  if (template) template.replaceWith(template.content);
}

// Lower is better: the name itself, in another case, its start, a part of it, and then a field.
function closeness(type, words) {
  const typed = words.join(' '), text = typed.toLowerCase();
  const exact = type.names.flatMap(name => [name, name.split('::').pop()]);
  const names = exact.map(name => name.toLowerCase());
  const has = word => type.fields.includes(word) || names.some(name => name.includes(word));
  return [
    !text || type.names.includes(typed),
    exact.includes(typed),
    names.includes(text),
    names.some(name => name.startsWith(text)),
    names.some(name => name.includes(text)),
    text.split(' ').every(has),
  ].indexOf(true);
}

let order = types;
function show() {
  const words = search.value.trim().replace(/^(struct|union|class|enum)\s+/, '').split(/\s+/);
  for (const type of types) {
    const isChosen = !choice.value || Number(type.element.dataset[choice.value]);
    type.closeness = isChosen ? closeness(type, words) : -1;
    type.element.hidden = type.closeness < 0;
  }
  const found = types.filter(type => type.closeness >= 0).sort((a, b) => a.closeness - b.closeness);
  const shown = order.filter(type => type.closeness >= 0);
  if (found.some((type, index) => type !== shown[index])) {
    for (const type of found.slice().reverse()) list.prepend(type.element);
    order = [...list.children].map(element => byElement.get(element));
  }
  if (found.length === 1 || (words[0] && found[0]?.closeness <= 2)) found[0].element.open = true;
  overview.hidden = Boolean(words[0] || choice.value) || !overview.querySelector('td');
  document.querySelector('output').value = `${found.length} of ${types.length}`;
}

function addToOverview(type, largest) {
  const {size, padding, gain} = type.element.dataset;
  const row = overview.querySelector('tbody').insertRow();
  const link = Object.assign(document.createElement('button'), {textContent: type.names[0]});
  link.addEventListener('click', () => {
    type.element.open = true;
    type.element.scrollIntoView();
    type.element.querySelector('summary').focus({preventScroll: true});
  });
  const bar = document.createElement('div');
  bar.style.width = `${100 * gain / largest}%`;
  for (const content of [link, size, padding, gain, bar]) row.insertCell().append(content);
}

const byElement = new Map(types.map(type => [type.element, type]));
const reducible = types.filter(type => Number(type.element.dataset.gain));
for (const type of reducible.slice(0, 15)) addToOverview(type, reducible[0].element.dataset.gain);
for (const option of [...choice.options].slice(1)) {
  option.text += ` (${types.filter(type => Number(type.element.dataset[option.value])).length})`;
}
document.addEventListener('toggle', event => fill(event.target), true);
for (const control of [search, choice]) {
  control.addEventListener('input', () => {
    show();
    scrollTo(0, 0);
  });
}
show();
