/* Follows structs through `void *` variables and parameters, as in `write_all(fd, &header, size)`.
 *
 * Each such variable stands as two carriers, one of what is put into it and one of what is made of
 * it later. Kept apart, they stop two structs that merely pass through one function from sharing
 * their hazards.
 */
#include "front/layout/survey.h"

static const char *parameter_name(Survey *survey, CXCursor function, int index) {
    return catalog_format(survey->catalog, "%s %d", spelling_of(survey, function), index);
}

/* NULL for all but a `void *` variable. Parameters go by position, which prototypes share. */
static const char *variable_name(Survey *survey, CXCursor variable) {
    if (variable.kind == CXCursor_DeclRefExpr)
        variable = clang_getCursorReferenced(variable);
    if ((variable.kind != CXCursor_VarDecl && variable.kind != CXCursor_ParmDecl) ||
        target_of(type_of(variable)).kind != CXType_Void)
        return NULL;
    CXCursor function = clang_getCursorSemanticParent(variable);
    for (int i = 0; i < clang_Cursor_getNumArguments(function); i++)
        if (clang_equalCursors(clang_Cursor_getArgument(function, i), variable))
            return parameter_name(survey, function, i);
    return keep_string(survey, clang_getCursorUSR(variable));
}

static const char *entering(Survey *survey, const char *variable) {
    return catalog_format(survey->catalog, "into %s", variable);
}

static const char *leaving(Survey *survey, const char *variable) {
    return catalog_format(survey->catalog, "out of %s", variable);
}

void flow_is_raw(Survey *survey, CXCursor pointer, const char *reason) {
    const char *variable = variable_name(survey, pointer);
    if (!variable)
        return;
    tell(survey, FACT_FIXED_BYTES, entering(survey, variable), reason, site_of(survey, pointer));
    tell(survey, FACT_FIXED_BYTES, leaving(survey, variable), reason, site_of(survey, pointer));
}

void flow_out(Survey *survey, CXCursor pointer, CXType target) {
    const char *variable = variable_name(survey, pointer);
    if (variable && target.kind == CXType_Record)
        tell(survey, FACT_CARRIES, leaving(survey, variable), record_name(survey, target),
             site_of(survey, pointer));
    else if (variable && is_byte(target))
        tell(survey, FACT_FIXED_BYTES, entering(survey, variable), "is cast to bytes",
             site_of(survey, pointer));
}

static void flow_into(Survey *survey, const char *variable, CXCursor value) {
    value = under_casts(value);
    const char *other = variable_name(survey, value);
    CXType source = target_of(type_of(value));
    Site site = site_of(survey, value);
    if (other) {
        tell(survey, FACT_CARRIES, entering(survey, variable), entering(survey, other), site);
        tell(survey, FACT_CARRIES, leaving(survey, other), leaving(survey, variable), site);
    } else if (source.kind == CXType_Record) {
        tell(survey, FACT_CARRIES, entering(survey, variable), record_name(survey, source), site);
    } else if (is_byte(source) || maps_memory(survey, value)) {
        tell(survey, FACT_FIXED_BYTES, leaving(survey, variable), "is laid over raw bytes", site);
    }
}

void flow_assignment(Survey *survey, CXCursor destination, CXCursor value) {
    const char *variable = variable_name(survey, destination);
    if (variable && !clang_Cursor_isNull(value))
        flow_into(survey, variable, value);
}

void flow_argument(Survey *survey, CXCursor function, int index, CXCursor argument) {
    flow_into(survey, parameter_name(survey, function, index), argument);
}
