/* Sizes, jumps, storage that ends unseen, and what the C library keeps. */
#define _GNU_SOURCE
#include <alloca.h>
#include <dirent.h>
#include <dlfcn.h>
#include <errno.h>
#include <iconv.h>
#include <libintl.h>
#include <locale.h>
#include <netdb.h>
#include <pthread.h>
#include <pwd.h>
#include <search.h>
#include <setjmp.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/uio.h>
#include <tenure.h>
#include <threads.h>
#include <unistd.h>
#include <wchar.h>

tn_strict;

void show(const char *tn_ref text);

#define RESIZE(text, size)                                                                         \
    char *tn_own grown = realloc(*(text), size);                                                   \
    if (grown)                                                                                     \
    *(text) = grown

void size_less_one(char *tn_own *tn_mut text, size_t size) {
    if (size) {
        RESIZE(text, size - 1); //~ move-out-of-borrow
    }
}

void size_plus_a_difference(char *tn_own *tn_mut text, size_t size, int change) {
    if (size) {
        RESIZE(text, size + change); //~ move-out-of-borrow
    }
}

void signed_size_plus_one(char *tn_own *tn_mut text, long last) {
    RESIZE(text, last + 1); //~ move-out-of-borrow
}

void negative_size_plus_one(char *tn_own *tn_mut text, long last) {
    if (last != 0) {
        RESIZE(text, last + 1); //~ move-out-of-borrow
    }
}

void size_halved(char *tn_own *tn_mut text, size_t size) {
    if (size) {
        RESIZE(text, size / 2); //~ move-out-of-borrow
    }
}

void size_from_a_fraction(char *tn_own *tn_mut text, double part) {
    if (part > 0) {
        RESIZE(text, (size_t)part); //~ move-out-of-borrow
    }
}

void size_narrowed(char *tn_own *tn_mut text, size_t size) {
    if (size) {
        RESIZE(text, (unsigned char)size); //~ move-out-of-borrow
    }
}

void shrink(size_t *tn_mut size);

void size_changed_by_a_call(char *tn_own *tn_mut text, size_t size) {
    if (size) {
        shrink(&size);
        RESIZE(text, size); //~ move-out-of-borrow
    }
}

void grows_by_lengths(char *tn_own *tn_mut text, size_t size, int more) {
    if (more > 0) {
        RESIZE(text, size + more + strlen(*text));
    }
}

static jmp_buf handler;

void handler_that_outlasts_its_function(void) {
    if (setjmp(handler)) //~ unproved
        show("failed");
}

void handler_for_the_caller(struct __jmp_buf_tag *tn_mut buffer) {
    setjmp(buffer); //~ unproved
}

static void fail(void) {
    longjmp(handler, 1);
}

static int by_failing(const tn_string *tn_ref a, const tn_string *tn_ref b) {
    fail();
    return 0;
}

void jump_out_of_a_sort(tn_vec_t(tn_string) *tn_mut texts) {
    tn_sort(tn_string, *texts, by_failing); //~ unproved
}

static void fail_at_the_end(int *tn_mut number) {
    fail();
}

void jump_out_of_a_cleanup(char *tn_own *tn_mut text) {
    free(*text); //~ move-out-of-borrow
    { __attribute__((cleanup(fail_at_the_end))) int number = 0; }
    *text = NULL;
}

static void catches_another(void) {
    jmp_buf mine;
    if (!setjmp(mine))
        fail();
}

void jump_past_another_handler(char *tn_own *tn_mut text) {
    free(*text); //~ move-out-of-borrow
    catches_another();
    *text = NULL;
}

static int release_and_fail(char *tn_own text) {
    free(text);
    fail();
    return 0;
}

void jump_over_a_hole_in_an_array(char *tn_own *tn_mut texts) {
    release_and_fail(texts[1]); //~ move-out-of-borrow
    texts[1] = NULL;
}

void jump_out_of_a_scope(void) {
    tn_scope(scope);
    fail(); //~ jump-past-owner
}

void thread_ended_over_a_hole(char *tn_own *tn_mut text) {
    free(*text); //~ move-out-of-borrow
    thrd_exit(0);
}

static _Thread_local int mine;
static _Thread_local struct {
    char name[8];
} record;
TN_MUTEX(tn_str);
static tn_mutex_t(tn_str) published;

const int *tn_ref tn_from(static) thread_local_returned(void) {
    return &mine; //~ outlives-referent
}

void thread_local_published(void) {
    tn_locked(tn_str) text = tn_lock(&published);
    *text = tn_str_from(record.name); //~ outlives-referent
}

const int *tn_ref tn_from(static) errno_returned(void) {
    return &errno; //~ outlives-referent
}

void length_of_a_parameter(char *tn_own text, int numbers[(free(text), 1)]) {
    free(text); //~ use-after-move
}

void length_in_typeof(char *tn_own text, int count) {
    int rows[2][count];
    __typeof__(rows[(free(text), 1)]) row;
    free(text); //~ use-after-move
}

void array_left_by_a_jump_back(int count) {
    const char *tn_ref kept = "static";
again:
    show(kept);
    char text[count];
    text[0] = 0;
    kept = text; //~ outlives-referent
    goto again;
}

void literal_of_an_arm(bool which) {
    const char *tn_ref kept = "static";
    if (which)
        kept = (char[]){'a', 0}; //~ outlives-referent
    show(kept);
}

void local_of_a_statement_expression(void) {
    show(({ //~ outlives-referent
        char text[] = "a";
        &text[0];
    }));
}

typedef struct {
    char text[8];
} Name;
Name make_name(void);

void array_in_a_result(void) {
    const char *tn_ref text = make_name().text; //~ outlives-referent
    show(text);
}

void array_in_a_choice(Name a, Name b, bool which) {
    const char *tn_ref text = (which ? a : b).text; //~ outlives-referent
    show(text);
}

void uses_an_array_in_a_result(void) {
    show(make_name().text);
}

const char *tn_ref tn_from(static) alloca_returned(void) {
    return alloca(8); //~ unproved
}

void buffer_of_a_stream(void) {
    char buffer[BUFSIZ];
    setvbuf(stdout, buffer, _IOFBF, sizeof buffer); //~ unproved
}

void variable_of_the_environment(void) {
    char setting[] = "A=b";
    putenv(setting); //~ unproved
}

FILE *tn_own stream_over_a_local(void) {
    char text[] = "a";
    return fmemopen(text, 1, "r"); //~ unproved
}

void specific_value(pthread_key_t key) {
    int number = 0;
    pthread_setspecific(key, &number); //~ unproved
}

void stack_for_signals(void) {
    char memory[SIGSTKSZ];
    stack_t stack = {.ss_sp = memory, .ss_size = sizeof memory}; //~ unproved
    sigaltstack(&stack, NULL); //~ unproved
}

void entry_of_a_closed_directory(void) {
    DIR *tn_own directory = opendir(".");
    const struct dirent *tn_ref entry = readdir(directory);
    closedir(directory); //~ move-while-borrowed
    show(entry->d_name);
}

void end_of_a_wide_number(wchar_t *tn_own text) {
    wchar_t *tn_ref end = NULL;
    wcstol(text, &end, 10); //~ unproved
    free(text);
    putwchar(*end);
}

void rest_of_a_separated_text(char *tn_own text) {
    char *tn_mut rest = text;
    const char *tn_ref word = strsep(&rest, " "); //~ unproved
    free(text);
    show(word);
}

void name_in_a_buffer(char *tn_own buffer) {
    struct passwd entry, *found;
    getpwuid_r(0, &entry, buffer, 99, &found); //~ unproved
    free(buffer);
    show(entry.pw_name); //~ unproved
}

void message_in_a_buffer(char *tn_own buffer) {
    const char *tn_ref message = strerror_r(-1, buffer, 99); //~ unproved
    free(buffer);
    show(message);
}

void untranslated_text(char *tn_own text) {
    const char *tn_ref translated = gettext(text); //~ unproved
    free(text);
    show(translated);
}

void path_in_a_buffer(char *tn_own buffer) {
    const char *tn_ref path = realpath(".", buffer); //~ unproved
    free(buffer);
    show(path);
}

void name_of_a_freed_locale(void) {
    struct __locale_struct *tn_own locale = newlocale(LC_ALL_MASK, "", NULL);
    const char *tn_ref name = nl_langinfo_l(0, locale); //~ unproved
    freelocale(locale);
    show(name);
}

void stream_closed_by_a_failure(FILE *tn_mut file) {
    freopen("missing", "r", file); //~ unproved
}

void standard_stream_closed(void) {
    fclose(stdout); //~ unproved
}

void standard_stream_replaced(FILE *tn_own file) {
    stdout = file; //~ unproved
    fclose(file);
    puts("a");
}

void environment_replaced(void) {
    char *tn_ref settings[] = {"A=b", NULL};
    environ = settings; //~ unproved
}

void pointer_read_into_a_system_struct(void) {
    struct iovec part = {0};
    read(0, &part, sizeof part); //~ unproved
    writev(1, &part, 1);
}

void mapping_borrowed(void) {
    char *tn_own pages = mmap(NULL, 4096, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0); //~ unproved
    const char *tn_ref text = pages;
    munmap(pages, 4096); //~ move-while-borrowed
    show(text);
}

void pointer_scanned(void) {
    const char *tn_ref text = NULL;
    scanf("%p", &text); //~ unproved
    show(text);
}

void string_printed_whole(char *tn_own text) {
    tn_str view = tn_str_from(text);
    free(text); //~ move-while-borrowed
    printf("%s", view);
}

void address_list_freed(void) {
    struct addrinfo *tn_own list = NULL;
    getaddrinfo("localhost", NULL, NULL, &list); //~ unproved
    const struct addrinfo *tn_ref next = list->ai_next; //~ unproved
    freeaddrinfo(list);
    printf("%d", next->ai_family);
}

void frees_its_argument(int status, void *tn_own argument);

void argument_at_exit(void) {
    int number = 0;
    on_exit(frees_its_argument, &number); //~ signature-mismatch unproved
}
