// The GLSL counterpart of dialect.h, with one lane.

#define RULE
#define RULE_STRUCT(name) struct name

#define ints int
#define uints uint
#define floats float

#define as_ints int
#define lesser min
#define greater max
#define to_uints uint
#define to_ints int
#define to_floats float
#define truncated int
#define square_root sqrt

int is_less(int a, int b) { return a < b ? -1 : 0; }
int is_equal(int a, int b) { return a == b ? -1 : 0; }
int pick(int mask, int then, int otherwise) { return mask != 0 ? then : otherwise; }
bool any_lane(int mask) { return mask != 0; }
int quotient(int a, int b) { return int(uint(a) / uint(b)); }

// Defined by the including shader: returns the field word at index `place`.
#define field_place int
int sample_at(field_place place);
