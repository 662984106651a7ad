struct shape;
struct canvas;

struct shape *shape_new(const char *name);
struct shape *shape_ref(struct shape *shape);
void shape_unref(struct shape *shape);
const char *shape_name(const struct shape *shape);
int shape_describe(const struct shape *shape, char **text);

struct canvas *canvas_open(void);
void canvas_close(struct canvas *canvas);
int canvas_take_title(struct canvas *canvas, char *title);
void canvas_clear(struct canvas *canvas);
