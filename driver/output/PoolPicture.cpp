//===- PoolPicture.cpp - A program's pools as SVG -------------------------===//
//
// The pools stand in one column, so no arrow ever crosses a box or a label.
// Other threads come in from the left. An arrow between pools leaves on the
// right, at a height that is its alone, and turns in a lane beyond the labels.
//
//===----------------------------------------------------------------------===//

#include "output/Formats.h"
#include "output/PoolViews.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Unicode.h"

using namespace llvm;

namespace pooltidy {
namespace {

// In pixels, for the monospaced font of report.css.
constexpr int LetterWidth = 8, LineHeight = 18, Padding = 12, Gap = 18;
constexpr int PortHeight = 22, LaneWidth = 14, HeadLength = 9;

int widthOf(StringRef Text) {
  const int Columns = sys::unicode::columnWidthUTF8(Text);
  return LetterWidth * (Columns < 0 ? Text.size() : Columns);
}

struct Box {
  SmallVector<std::string> Lines;
  bool IsExecutor = true;
  int Ports = 0, Top = 0, Height = 0;

  int heightOfPort(int Port) const {
    return Top + (Height - (Ports - 1) * PortHeight) / 2 + Port * PortHeight;
  }
};

struct Route {
  PoolArrow Arrow;
  int FromPort = 0, ToPort = 0, Lane = 0;
};

class Picture {
public:
  Picture(ArrayRef<Pool> Pools, ArrayRef<PoolUse> Uses) {
    for (const Pool &Found : withDistinctNames(Pools)) {
      Box &Made = Boxes.emplace_back(Box{{Found.Name}});
      Made.IsExecutor = Found.What == Pool::Executor;
      const std::string Size = describeSize(Found);
      for (const StringRef Line : split(Size, '\n'))
        Made.Lines.push_back(Line.str());
    }
    for (const PoolArrow &Arrow : arrowsOf(Uses))
      if (Arrow.From == PoolUse::Outside)
        Entries.push_back(Arrow);
      else
        Routes.push_back(
            {Arrow, Boxes[Arrow.From].Ports++, Boxes[Arrow.To].Ports++});
    placeBoxes();
    chooseLanes();
  }

  void print(raw_ostream &OS) const {
    const int Width = FirstLane + static_cast<int>(Lanes.size()) * LaneWidth;
    OS << formatv("<svg role=img aria-label=\"The pools and who uses them\" "
                  "width={0} height={1} viewBox=\"0 0 {0} {1}\">\n",
                  Width, Height);
    for (const Box &Drawn : Boxes)
      printBox(Drawn, OS);
    for (const PoolArrow &Arrow : Entries) {
      const int Y = Boxes[Arrow.To].Top + Boxes[Arrow.To].Height / 2;
      printArrow(Arrow, formatv("M0 {0}H{1}", Y, Left - HeadLength).str(),
                 {Left, Y}, -HeadLength, OS);
      printText(0, Y - 5, OtherThreads, OS);
      printText(0, Y + LineHeight - 4, Arrow.Label, OS);
      OS << "</g>\n";
    }
    for (const Route &Way : Routes) {
      const auto [From, To] = ends(Way);
      printArrow(Way.Arrow,
                 formatv("M{0} {1}H{2}V{3}H{4}", Right, From,
                         FirstLane + Way.Lane * LaneWidth, To,
                         Right + HeadLength)
                     .str(),
                 {Right, To}, HeadLength, OS);
      printText(Right + Padding, From - 5, Way.Arrow.Label, OS);
      OS << "</g>\n";
    }
    OS << "</svg>\n";
  }

private:
  void placeBoxes() {
    for (const PoolArrow &Arrow : Entries)
      Left = std::max({Left, widthOf(OtherThreads) + 2 * Padding,
                       widthOf(Arrow.Label) + 2 * Padding});
    for (Box &Placed : Boxes) {
      Placed.Top = Height;
      Placed.Height =
          2 * Padding + std::max<int>(Placed.Lines.size() * LineHeight,
                                      Placed.Ports * PortHeight - Padding);
      Height += Placed.Height + Gap;
      for (const StringRef Line : Placed.Lines)
        Right = std::max(Right, Left + widthOf(Line) + 2 * Padding);
    }
    FirstLane = Right + 2 * Padding;
    for (const Route &Way : Routes)
      FirstLane =
          std::max(FirstLane, Right + widthOf(Way.Arrow.Label) + 2 * Padding);
  }

  /// Short arrows take the inner lanes, and share one where they do not meet.
  void chooseLanes() {
    std::ranges::sort(Routes, {}, [&](const Route &Way) {
      const auto [From, To] = ends(Way);
      return std::pair(std::abs(From - To), From);
    });
    for (Route &Way : Routes) {
      const auto [From, To] = ends(Way);
      const Span Own = std::minmax(From, To);
      const auto IsFree = [&](ArrayRef<Span> Taken) {
        return all_of(Taken, [&](Span Other) {
          return Other.second < Own.first || Own.second < Other.first;
        });
      };
      const size_t Lane = find_if(Lanes, IsFree) - Lanes.begin();
      Lanes.resize(std::max(Lanes.size(), Lane + 1));
      Lanes[Lane].push_back(Own);
      Way.Lane = static_cast<int>(Lane);
    }
  }

  std::pair<int, int> ends(const Route &Way) const {
    return {Boxes[Way.Arrow.From].heightOfPort(Way.FromPort),
            Boxes[Way.Arrow.To].heightOfPort(Way.ToPort)};
  }

  static void printText(int X, int Y, StringRef Text, raw_ostream &OS) {
    OS << formatv("<text x={0} y={1}>{2}</text>", X, Y, escapeHtml(Text));
  }

  void printBox(const Box &Drawn, raw_ostream &OS) const {
    OS << formatv("<g class=\"pool {0}\"><rect x={1} y={2} width={3} "
                  "height={4} rx={5} />",
                  Drawn.IsExecutor ? "executor" : "resources", Left, Drawn.Top,
                  Right - Left, Drawn.Height, Drawn.IsExecutor ? 3 : 16);
    int Y = Drawn.Top + Padding - 4;
    for (const StringRef Line : Drawn.Lines)
      printText(Left + Padding, Y += LineHeight, Line, OS);
    OS << "</g>\n";
  }

  /// Leaves the group open, for its labels.
  static void printArrow(const PoolArrow &Arrow, StringRef Path,
                         std::pair<int, int> Tip, int ToBase, raw_ostream &OS) {
    OS << formatv("<g class=\"arrow{0}\"><path d=\"{1}\" />"
                  "<path class=head d=\"M{2} {3}l{4} -4v8z\" />",
                  Arrow.Faulty ? " faulty" : "", Path, Tip.first, Tip.second,
                  ToBase);
  }

  using Span = std::pair<int, int>;

  std::vector<Box> Boxes;
  std::vector<PoolArrow> Entries;
  std::vector<Route> Routes;
  std::vector<SmallVector<Span>> Lanes;
  int Left = 1, Right = 0, FirstLane = 0, Height = 1;
};

} // namespace

void printPoolPicture(ArrayRef<Pool> Pools, ArrayRef<PoolUse> Uses,
                      raw_ostream &OS) {
  Picture(Pools, Uses).print(OS);
}

} // namespace pooltidy
