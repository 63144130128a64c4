#include "jobs.h"

void Page::run() {
  Header header;
  parts.submit(header);
  sem_wait(&header.done);
}
