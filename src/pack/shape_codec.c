#include "pack/shape_codec.h"

#include "pack/schema_codec.h"
#include "pack/shape_check.h"
#include "pack/shape_schema.h"

void shape_encode(buffer *output, const karst_shape_desc *shape) {
    schema_encode(output, &shape_schema, shape);
}

bool shape_decode_trusted(byte_reader *reader, content *content, const karst_shape_desc **shape,
                          karst_error *error) {
    *shape = schema_decode(reader, &shape_schema, content, error);
    return *shape;
}

bool shape_decode(byte_reader *reader, content *content, const karst_shape_desc **shape,
                  karst_error *error) {
    return shape_decode_trusted(reader, content, shape, error) &&
           bytes_expect(reader, shape_validate(*shape, content, nullptr));
}

bool shape_copy(content *content, const karst_shape_desc *shape, const karst_shape_desc **copy,
                karst_error *error) {
    if (!shape_validate(shape, content, error))
        return false;
    *copy = schema_copy(&shape_schema, shape, content, error);
    return *copy;
}
