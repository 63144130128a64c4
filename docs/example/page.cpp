// Fault: a page is rendered on the pool that must also render its parts.
#include "page.h"

static std::string render_header() { return "<header>Shop</header>"; }
static std::string render_footer() { return "<footer>Contact</footer>"; }

std::string PageRenderer::render(const std::string &body) {
  auto header = pool_.submit([] { return render_header(); });
  auto footer = pool_.submit([] { return render_footer(); });
  std::string page = header.get() + body;
  return page + footer.get();
}
