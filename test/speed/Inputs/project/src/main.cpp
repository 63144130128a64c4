#include "jobs.h"
#include "settings.h"

int main() {
  Pool pages(THREADS), parts(1);
  Page page(pages);
  pages.submit(page);
  sem_wait(&page.done);
}
