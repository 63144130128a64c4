//===- Merge.h - Several reports as one -------------------------*- C++ -*-===//

#ifndef POOLTIDY_LINK_MERGE_H
#define POOLTIDY_LINK_MERGE_H

#include "Report.h"

namespace pooltidy {

/// Sorts \p Findings, and keeps the first for each line, check and pool.
void mergeFindings(std::vector<Finding> &Findings);

/// Adds the report of another program. A site keeps its worst verdict.
void mergeReport(Report &Into, Report Added);

} // namespace pooltidy

#endif // POOLTIDY_LINK_MERGE_H
