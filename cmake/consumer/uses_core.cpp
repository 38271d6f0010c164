#include <mixwell/simd/dispatch.h>

int main() { return mixwell::simd::instruction_sets().empty() ? 1 : 0; }
