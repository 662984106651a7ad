"""Random functions over the whole of libtenure, with no regard to its rules.

Each has a few containers of text, and borrows from them that it keeps in pointers and in further
containers. It changes, moves and drops both kinds, also in calls inside expressions. Some
containers are structs whose descriptions are random too. In the tables, `@` is the variable, `$` a
borrowed tn_str, and `#` a fresh name.
"""
import random
from dataclasses import dataclass, field


@dataclass
class Container:
    """Owns a tn_string at `place`, which is there when `ready` holds."""
    declaration: str
    place: str
    changes: list[str]  # statements
    calls: list[str] = field(default_factory=list)  # expressions that give 0
    ready: str = "true"


@dataclass
class Keeper:
    """Holds borrows."""
    declaration: str
    stores: list[str]
    use: str
    reading: str = ""  # an expression that uses it


def counted(kind: str) -> Container:
    return Container(
        f"tn_{kind}(tn_string) @ = tn_{kind}_from(tn_string, fresh());", "@->value",
        [f"tn_replace(tn_{kind}_t(tn_string), &@, tn_{kind}_from(tn_string, fresh()));",
         "tn_release(tn_take(&@));", "tn_release(@);", f"tn_{kind}(tn_string) # = tn_clone(@);",
         "{ tn_local(tn_string) # = {0}; tn_try_unwrap(tn_string, &@, &#); }",
         "{ tn_string *tn_mut # = tn_get_mut(tn_string, &@); if (#) renew(#); }"],
        ["renew(tn_make_mut(tn_string, &@, copy_string))"], "@")


CONTAINERS = [
    Container("tn_local(tn_string) @ = fresh();", "@",
              ["tn_drop(tn_string, &@);", "tn_local(tn_string) # = tn_move(@);", "@ = fresh();",
               "tn_local(tn_string) # = @;", 'tn_string_append_format(&@, "%99d", 1);',
               "tn_string_push(&@, 'x');", "@.length += 99;", "tn_free(@.data);",
               "{ tn_thread(tn_string) # = tn_spawn(tn_string, work, tn_take(&@)); }",
               "{ tn_receiver(tn_string) # = tn_channel(tn_string); "
               "tn_sender(tn_string) #s = tn_sender_for(tn_string, #); "
               "tn_send(tn_string, #s, tn_take(&@)); tn_receive(tn_string, #, &@); }",
               "{ tn_dyn_mut_t(Action) # = tn_dyn_mut(Action, tn_string, &@); tn_invoke(#); }",
               *("{ tn_dyn_mut_t(Action) # = tn_dyn_mut(Action, tn_string, &@); "
                 f"{caller}(tn_callback(#)); }}" for caller in ("call_back", "call_astray"))],
              ["renew(&@)"], "@.length"),
    Container("tn_box(tn_string) @ = tn_box_from(tn_string, fresh());", "(*@)",
              ["tn_delete(tn_string, tn_take(&@));", "tn_delete(tn_string, @);", "tn_free(@);",
               "tn_local(tn_string) # = tn_unbox(tn_string, tn_take(&@));",
               "tn_box_dyn(Action) # = tn_into_dyn(Action, tn_string, tn_take(&@));",
               "{ __attribute__((cleanup(tn_drop_tn_box_tn_string))) tn_string *tn_mut # = @; }",
               "{ void *tn_own # = tn_take(&@); tn_free(#); }"], ["renew(@)"], "@"),
    counted("rc"),
    counted("arc"),
    *(Container("tn_vec(tn_string) @ = several();", place,
                ["tn_vec_clear(tn_string, &@);", "tn_vec_truncate(tn_string, &@, 1);",
                 "tn_vec_reserve(&@, 50);", "tn_local(tn_string) # = tn_vec_pop(&@);",
                 "tn_local(tn_string) # = tn_vec_swap_remove(&@, 0);", "@.length++;",
                 "tn_sort(tn_string, @, by_text);", "tn_each(#, @) renew(#);",
                 "tn_each(#, @) { if (@.length < 9) grow(&@); show_string(#); }",
                 "tn_local(tn_string) # = @.data[0];", "@.data[grow(&@)].data[0] = 1;",
                 "tn_box_slice(tn_string) # = tn_vec_into_box(tn_string, tn_take(&@));",
                 "{ tn_halves_t(tn_string) # = tn_split_at_mut(tn_string, @, 1); "
                 "renew(&tn_at(#.left, 0)); }"], ["grow(&@)"], "@.length && @.data[0].length")
      for place in ("tn_at(@, 0)", "@.data[0]")),
    Container("tn_local(Value) @ = tn_make(Value, Text, fresh());", "tn_as(@, Text)",
              ["tn_replace(Value, &@, tn_make(Value, Nothing));", "@.tag = Value_Nothing;",
               "tn_local(tn_string) # = tn_unwrap(@, Text);", "tn_local(Value) # = @;",
               "tn_local(tn_string) # = tn_as(@, Text);", "@ = tn_make(Value, Nothing);"],
              ["renew(&tn_as(@, Text))"], "tn_is(@, Text)"),
    Container("tn_local(Texts) @ = {0}; tn_map_insert(Texts, &@, 1, fresh());",
              "(*tn_map_get_mut(Texts, &@, 1))",
              ["tn_map_remove(Texts, &@, 1);", "tn_drop(Texts, &@);",
               "tn_map_each_mut(Texts, #, &@) renew(&#->value);",
               "tn_map_each(Texts, #, &@) { if (@.length < 9) fill_map(&@); "
               "show_string(&#->value); }",
               "tn_local(tn_string) # = {0}; tn_map_take(Texts, &@, 1, &#);"],
              ["fill_map(&@)"], "tn_map_get(Texts, &@, 1)"),
    Container("tn_deque(tn_string) @ = {0}; tn_deque_push_back(tn_string, &@, fresh());",
              "(*tn_deque_get_mut(tn_string, &@, 0))",
              ["tn_local(tn_string) # = tn_deque_pop_front(tn_string, &@);",
               "tn_deque_pop_back(tn_string, &@);", "@.length = 0;"],
              ["fill_deque(&@)"], "@.length"),
    *(Container("tn_cell_t(tn_string) @c = {.value = fresh()}; "
                "tn_rc(tn_cell_t(tn_string)) @ = tn_rc_from(tn_cell_t(tn_string), @c);" + guard,
                place, ["tn_cell_replace(tn_string, &@->value, fresh());",
                        "{ tn_writing(tn_string) # = tn_cell_try_write(&@->value); "
                        "if (#) renew(#); }", *more])
      for guard, place, more in (
          ("", "@->value.value", list[str]()),
          ("tn_reading(tn_string) @g = tn_cell_read(&@->value);", "(*@g)",
           ["{ tn_reading(tn_string) # = @g; }"]))),
    Container("tn_local(tn_mutex_t(tn_string)) @ = {.value = fresh()}; "
              "tn_locked(tn_string) @g = tn_lock(&@);", "(*@g)",
              ["tn_drop(tn_mutex_t(tn_string), &@);", "renew(&@.value);"], ["renew(@g)"]),
    Container("tn_local(tn_arena) @a = {0}; "
              "tn_string *tn_mut @ = tn_arena_from(&@a, tn_string, fresh());", "(*@)",
              ["tn_arena_reset(&@a);", "tn_arena_from(&@a, tn_string, fresh());"], ["renew(@)"]),
    Container("tn_gc_t(Object) @ = tn_gc_new(heap, Object, fresh()), @b = @;", "@->text",
              ["tn_drop(tn_string, &@b->text);", "tn_local(tn_string) # = @b->text;",
               "@ = @b = tn_gc_new(heap, Object, fresh()); tn_gc_collect(heap);"],
              ["renew_object(@b)"], "@->text.length"),
    Container("tn_local(tn_gc_owner) @h = tn_gc_open((tn_gc_options){.limit = 1 << 24}); "
              "tn_gc_t(Object) @ = tn_gc_new(@h, Object, fresh());", "@->text",
              ["tn_drop(tn_gc_owner, &@h);", "tn_local(tn_gc_owner) # = tn_take(&@h);",
               "tn_gc_compact(@h);", "tn_handle(Object) # = tn_gc_root(@h, Object, @);"],
              ["renew_object(@)"], "@->text.length"),
    Container("tn_rc(Value) @ = tn_rc_from(Value, tn_make(Value, Text, fresh()));",
              "tn_as(@->value, Text)",
              ["tn_release(tn_take(&@));", "tn_weak(Value) # = tn_downgrade(@);",
               "{ Value *tn_mut # = tn_get_mut(Value, &@); if (#) tn_drop(Value, #); }"],
              ready="@ && tn_is(@->value, Text)"),
]

KEEPERS = [
    Keeper("tn_str @ = {0};", ["@ = $;", "@ = tn_str_trim($);", "@ = flip() ? @ : $;",
                               '{ tn_str # = $; tn_str_split(&#, tn_str_from(" "), &@); }'],
           "show_str(@);", "show_str(@)"),
    Keeper("const char *tn_ref @ = NULL;", ["@ = $.data;"], "show(@);", "show(@)"),
    Keeper("tn_vec(tn_str) @ = {0};", ["tn_vec_push(&@, $);", "tn_vec_insert(&@, 0, $);"],
           "tn_each(#, @) show_str(*#);"),
    Keeper("tn_deque(tn_str) @ = {0};", ["tn_deque_push_back(tn_str, &@, $);"],
           "if (@.length) show_str(tn_deque_pop_front(tn_str, &@));"),
    Keeper("tn_local(Views) @ = {0};",
           ["tn_map_insert(Views, &@, $, 1);", "tn_map_entry(Views, &@, $);"],
           "tn_map_each(Views, #, &@) show_str(#->key);"),
    Keeper("tn_local(Value) @ = {0};", ["tn_replace(Value, &@, tn_make(Value, View, $));"],
           "if (tn_is(@, View)) show_str(tn_unwrap(@, View));"),
    Keeper("tn_local(Echo) @ = {0};",
           ["@.view = $;", "{ tn_rc(Echo) # = tn_rc_new(Echo, $); tn_try_unwrap(Echo, &#, &@); }",
            "{ tn_local(Echo) # = {$}; tn_swap(&#, &@); }"], "echo(&@);",
           "show_str(@.view)"),
    Keeper("tn_rc(tn_cell_t(tn_str)) @ = tn_rc_new(tn_cell_t(tn_str));",
           ["tn_cell_replace(tn_str, &@->value, $);",
            "{ tn_rc(tn_cell_t(tn_str)) # = tn_clone(@); tn_cell_replace(tn_str, &#->value, $); }"],
           "{ tn_reading(tn_str) # = tn_cell_read(&@->value); show_str(*#); }"),
    Keeper("tn_mutex_t(tn_str) @ = {0};", ["{ tn_locked(tn_str) # = tn_lock(&@); *# = $; }"],
           "{ tn_locked(tn_str) # = tn_lock(&@); show_str(*#); }"),
    Keeper("tn_local(tn_arena) @ = {0};", ["tn_arena_new(&@, Echo, $);"], "tn_arena_reset(&@);"),
    Keeper("tn_box_dyn(Action) @ = {0};",
           ["tn_replace(tn_box_dyn_t(Action), &@, tn_closure(Action, Echo, $));"],
           "if (@.self) tn_invoke(@);"),
    Keeper("tn_scope(@);", ["tn_scope_spawn(@, Echo, echo, (Echo){$});"], "flip();"),
    Keeper("tn_thread(Echo) @ = NULL;",
           ["tn_replace(tn_thread_t(Echo), &@, tn_spawn(Echo, echo, (Echo){$}));"],
           "tn_drop(tn_thread_t(Echo), &@);"),
    Keeper("tn_receiver(tn_str) @ = tn_channel(tn_str);",
           ["{ tn_sender(tn_str) # = tn_sender_for(tn_str, @); tn_send(tn_str, #, $); }"],
           "for (tn_str # = {0}; tn_receive(tn_str, @, &#);) show_str(#);"),
]

# Those that keep only static borrows are refused nearly every time, so they are chosen less often.
WEIGHTS = [1 if any(word in keeper.declaration for word in ("arena", "dyn", "thread", "channel"))
           else 4 for keeper in KEEPERS]

# `%` is a container's string, and `!` a call that changes a container.
EXPRESSIONS = ["%.data[0] = (char)(65 + !);", "show_last(!, %.data);", "show_first(%.data, !);",
               "show_last(!, tn_string_text(&%));", "show_first(tn_string_text(&%), !);",
               "%.data[!] = 'x';", "tn_at(%, 0) += (char)!;", "tn_string_push(&%, (char)(65 + !));",
               "show_last(!, NULL); show_string(&%);", "%.data[0] = flip() ? (char)(65 + !) : 'y';",
               "{ Pair # = {!, %.data}; show(#.text); }",
               "{ Pair # = {.text = %.data, .number = !}; show(#.text); }",
               "{ int #[] = {show(%.data), !}; }", "add(show_string(&%), !);",
               "add(!, show(%.data));", "add(%.data[0] + !, 0);"]
# `~` reads a keeper.
READINGS = ["add(~, !);", "add(!, ~);", "{ int #[] = {~, !}; }", "add(~, 0); add(!, 0);"]

# A field's type, a value for it, the types to list it as, and how a drop may release it.
FIELDS: list[tuple[str, str, list[str], list[str]]] = [
    ("tn_string", "fresh()", ["tn_string"], ["tn_drop(tn_string, &%);", "tn_free(%.data);"]),
    ("tn_box_t(int)", "tn_new(int, 1)", ["tn_box_t(int)"],
     ["tn_delete(int, %);", "tn_delete(int, tn_move(%));"]),
    ("char *tn_own", 'strdup("x")', [], ["free(%);", "free(tn_move(%));"]),
    ("int *tn_ref", "&number", ["tn_box_t(int)"], []),
    ("tn_vec_t(tn_string)", "several()", ["tn_vec_t(tn_string)"],
     ["tn_drop(tn_vec_t(tn_string), &%);"]),
]


def random_type(rng: random.Random, name: str) -> tuple[str, Container]:
    """The description is on the last line, and its drop is called `name_drop`."""
    fields = [FIELDS[0], *rng.choices(FIELDS, k=rng.randint(0, 2))]
    listed = [f"TN_FIELD({rng.choice(types)}, f{i})" for i, (_, _, types, _) in enumerate(fields)
              if types and rng.random() < 0.8]
    body = [rng.choice(releases).replace("%", f"self->f{i}")
            for i, (_, _, _, releases) in enumerate(fields) if releases and rng.random() < 0.25]
    role = rng.choice(["tn_mut", "tn_mut", "tn_sink", "tn_own"])
    body += ["tn_free(self);"] * (role == "tn_own")
    members = " ".join(f"{kind} f{i};" for i, (kind, *_) in enumerate(fields))
    drop = f"static void {name}_drop({name} *{role} self) {{ {' '.join(body)} }}\n" * bool(body)
    arguments = ", ".join([name, f"{name}_drop" if body else "NULL", *listed])
    values = ", ".join(value for _, value, *_ in fields)
    return (f"typedef struct {{ {members} }} {name};\n{drop}TN_TYPE({arguments});\n",
            Container(f"tn_box({name}) @ = tn_new({name}, {values});", "@->f0",
                      [f"tn_delete({name}, tn_take(&@));", f"tn_drop({name}, @);"],
                      ["renew(&@->f0)"], "@ && @->f0.length"))


class Writer:
    def __init__(self, rng: random.Random, containers: list[Container]) -> None:
        self.rng, self.kinds = rng, containers
        self.containers: list[tuple[str, Container]] = []
        self.keepers: list[tuple[str, Keeper]] = []
        self.names = 0

    def name(self) -> str:
        self.names += 1
        return f"v{self.names}"

    def spell(self, template: str, variable: str) -> str:
        return template.replace("@", variable).replace("#", self.name())

    def declare_container(self) -> str:
        self.containers.append((self.name(), self.rng.choice(self.kinds)))
        return self.spell(self.containers[-1][1].declaration, self.containers[-1][0])

    def declare_keeper(self) -> str:
        self.keepers.append((self.name(), self.rng.choices(KEEPERS, WEIGHTS)[0]))
        return self.spell(self.keepers[-1][1].declaration, self.keepers[-1][0])

    def block(self, depth: int, count: int) -> str:
        containers = len(self.containers)
        lines = [self.declare_container()] if self.rng.random() < 0.5 else []
        lines += [self.statement(depth) for _ in range(count)]
        del self.containers[containers:]
        return "{\n" + "\n".join(lines) + "\n}"

    def statement(self, depth: int) -> str:
        rng = self.rng
        name, container = rng.choice(self.containers[-1:] + self.containers)
        keeper_name, keeper = rng.choice(self.keepers)
        place = container.place.replace("@", name)
        choice = rng.choices(["store", "use", "change", "expression", "block"],
                             [4, 2, 4, bool(container.calls), 2 * (depth < 2)])[0]
        if choice == "block":
            head = rng.choice(["", "if (flip())", "for (int # = 0; # < 2; #++)"])
            return self.spell(head, "") + self.block(depth + 1, rng.randint(1, 2))
        if choice == "use":
            return self.spell(keeper.use, keeper_name)
        if choice == "store":
            text = self.spell(rng.choice(keeper.stores), keeper_name)
            text = text.replace("$", f"tn_as_str({place})")
        elif choice == "change":
            text = self.spell(rng.choice([*container.changes, *(f"{call};" for call in
                                                                container.calls)]), name)
        else:
            text = rng.choice(READINGS if keeper.reading and rng.random() < 0.5 else EXPRESSIONS)
            text = self.spell(text.replace("~", keeper.reading), keeper_name).replace("%", place)
            text = text.replace("!", rng.choice(container.calls).replace("@", name))
            return (f"if ({container.ready.replace('@', name)} && {place}.length) {{ {text} }}")
        return f"if ({container.ready.replace('@', name)}) {{ {text} }}"


def random_function(rng: random.Random, name: str, containers: list[Container]) -> str:
    writer = Writer(rng, containers)
    declarations = [writer.declare_container(), writer.declare_keeper()]
    if rng.random() < 0.2:
        declarations.reverse()
    lines = [*declarations, *(writer.statement(0) for _ in range(rng.randint(2, 4))),
             *(writer.spell(keeper.use, kept) for kept, keeper in writer.keepers)]
    body = "\n".join(lines)
    heap = "tn_local(tn_gc_owner) heap = tn_gc_open((tn_gc_options){.limit = 1 << 24});\n"
    return (f"void {name}(void) {{\n" + "int number = 1;\n" * ("&number" in body)
            + heap * ("(heap" in body) + body + "\n}\n")
