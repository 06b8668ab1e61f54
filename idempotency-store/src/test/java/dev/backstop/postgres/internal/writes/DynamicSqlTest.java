package dev.backstop.postgres.internal.writes;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DynamicSqlTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '~',
      quoteCharacter = '`',
      textBlock =
          """
          begin raise 'then execute it'; /* ; execute x */ end           ~ NONE
          select execute from job                                        ~ NONE
          grant execute on function f to public                          ~ NONE
          create trigger t after insert on t for each row execute function f() ~ NONE
          insert into t values (1) on conflict do update set a = 'execute x'   ~ NONE
          begin EXECUTE format('insert into %I values ($1)', t); end     ~ TRANSACTION
          begin return query execute $q$ select * from $q$ || t; end     ~ TRANSACTION
          begin execute 'set local app.' || name; end                    ~ TRANSACTION
          begin execute 'set local role ' || name; end                   ~ SESSION
          begin execute 'delete from t'; execute command; end            ~ SESSION
          begin for r in execute command loop null; end loop; end        ~ SESSION
          select 1; do language plpgsql $a$ begin execute command; end $a$ ~ SESSION
          do 'begin execute ''update '' || t; end'                       ~ TRANSACTION
          """)
  void findsHowFarItsCommandsMayReach(String sql, DynamicSql reach) {
    assertThat(DynamicSql.in(SqlText.tokens(sql))).isEqualTo(reach);
    assertThat(SqlText.of(sql).dynamicSql()).isEqualTo(reach);
  }
}
