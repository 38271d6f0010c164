#include <verification/cli/program.h>

int main(int argc, char** argv) { return mixwell::main(argc, argv); }
