package dev.backstop.examples.docs;

import dev.backstop.ConsumerBuilder;
import dev.backstop.PermanentException;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;

/** The example in docs/shared-transactions.md. */
final class SharedTransactionSnippets {
  private SharedTransactionSnippets() {}

  record Payment(String account, long cents) {}

  static void debit(ConsumerBuilder<Payment> builder) {
    builder
        .messagesPerTransaction(50)
        .handler(
            (message, ctx) -> {
              Payment payment = message.payload();
              long balance = lockBalance(ctx.connection(), payment.account());
              if (balance < payment.cents()) {
                throw new PermanentException("the account cannot cover the payment");
              }
              ctx.writeOnCommit(
                  "update account set cents = ? where id = ?",
                  balance - payment.cents(),
                  payment.account());
            });
  }

  private static long lockBalance(Connection connection, String account) throws SQLException {
    try (PreparedStatement select =
        connection.prepareStatement("select cents from account where id = ? for update")) {
      select.setString(1, account);
      ResultSet row = select.executeQuery();
      return row.next() ? row.getLong(1) : 0;
    }
  }
}
