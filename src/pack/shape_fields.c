#include "pack/shape_fields.h"

#include "pack/loader.h"
#include "pack/shape_codec.h"
#include "pack/shape_schema.h"

void shape_list_field_names(const char *names[MAX_FIELD_NAMES]) {
    schema_list_field_names(&shape_schema, names);
    schema_list_field_names(&case_schema, names);
}

const karst_shape_desc *shape_read_fields(const fields *call, const karst_shape_desc *base) {
    karst_shape_desc shape = *base;
    if (!schema_read(call, &shape_schema, &shape))
        return base;
    loader *loader = get_loader(call->lua);
    if (!shape_copy(loader->content, &shape, &base, &loader->cause))
        loader_fail(call);
    return base;
}
