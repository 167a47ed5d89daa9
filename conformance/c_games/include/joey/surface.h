#include <joey/joey.h>
