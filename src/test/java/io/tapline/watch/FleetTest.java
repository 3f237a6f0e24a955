package io.tapline.watch;

import static org.assertj.core.api.Assertions.assertThat;

import io.tapline.page.Owner;
import io.tapline.page.Point;
import org.junit.jupiter.api.Test;

class FleetTest {
  private final Fleet fleet = new Fleet(100_000);

  @Test
  void moreChannelsGetFewerPointsEachAndThenTheQuietestGo() {
    Owner busy = new Owner("busy", false);
    int n = 0;
    for (int others : new int[] {0, 100, 1000}) {
      for (int c = 0; c < 5000; c++) {
        fleet.add(busy, point(++n));
        fleet.add(new Owner("c" + c % (others + 1), false), point(n));
      }
      int kept = fleet.pointsOf(busy).size();
      assertThat(kept * 64L * fleet.size()).isBetween(20_000L, 100_000L);
      assertThat(fleet.pointsOf(busy).getFirst().n()).isEqualTo(n - kept + 1);
      assertThat(fleet.pointsOf(busy).getLast().n()).isEqualTo(n);
    }
    assertThat(fleet.size()).isLessThan(1000);
  }

  @Test
  void aRepeatedCountReplacesWhatFollowedIt() {
    Owner owner = new Owner("Débit", false);
    for (int n : new int[] {1, 2, 3, 4, 3}) {
      fleet.add(owner, point(n));
    }
    assertThat(fleet.pointsOf(owner)).map(Point::n).containsExactly(1.0, 2.0, 3.0);
    assertThat(fleet.find("DEB ")).containsExactly(owner);
  }

  private static Point point(int n) {
    return new Point(n, n, 0, 0, 0, 0, 0, 0);
  }
}
