package dev.backstop.postgres.internal.writes;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;

class SqlTextTest {
  private static final List<String> HIDING_PLACES =
      List.of(
          "'?; commit'",
          "'it''s ?'",
          "E'\\'; commit ?'",
          "\"?;\"",
          "$$; commit ?$$",
          "$x$ $$ ; end $x$",
          "-- ; commit ?\n",
          "/* ; /* ? */ commit */",
          "??",
          "a$b$");

  @Test
  void quotesAndCommentsHideSemicolonsAndPlaceholders() {
    SplittableRandom random = new SplittableRandom(11);
    for (int round = 0; round < 3_000; round++) {
      StringBuilder sql = new StringBuilder("select");
      int placeholders = random.nextInt(5);
      for (int i = 0; i < placeholders; i++) {
        sql.append(' ')
            .append(HIDING_PLACES.get(random.nextInt(HIDING_PLACES.size())))
            .append(" ?");
      }

      SqlText text = SqlText.of(sql + " ; -- done");

      assertThat(text.complete()).isTrue();
      assertThat(text.statements()).hasSize(1);
      assertThat(text.placeholders()).isEqualTo(placeholders);
      assertThat(text.body()).isEqualTo(sql.toString());
      assertThat(text.endsTransaction()).isFalse();
      assertThat(SqlText.of(sql + ";COMMIT").endsTransaction()).isTrue();
    }
  }

  @Test
  void onlyStatementsThatEndTheTransactionCount() {
    assertThat(List.of("end", " Abort work", "rollback and chain", "prepare transaction 'x'"))
        .allMatch(sql -> SqlText.of(sql).endsTransaction());
    assertThat(
            List.of(
                "rollback to savepoint s",
                "select case when true then 1 end",
                "prepare p as select 1",
                ""))
        .noneMatch(sql -> SqlText.of(sql).endsTransaction());
  }
}
