#include "jobs.h"

void Header::run() {}
