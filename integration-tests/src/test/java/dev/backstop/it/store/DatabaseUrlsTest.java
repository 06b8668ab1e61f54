package dev.backstop.it.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.backstop.BackstopException;
import dev.backstop.it.support.Servers;
import dev.backstop.postgres.PostgresStore;
import dev.backstop.triage.Filter;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.sql.Connection;
import java.sql.Driver;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.Properties;
import javax.net.SocketFactory;
import org.junit.jupiter.api.Test;

/** The URLs of managed databases, whose drivers find the server in ways of their own. */
class DatabaseUrlsTest {
  @Test
  void aSocketFactoryMayStandInForTheHost() {
    String url = Servers.createDatabase();

    assertOpens(
        url.replaceFirst("//[^/]+/", "///")
            + "&cloudSqlInstance=project:region:instance&socketFactory="
            + ToTestServer.class.getName());
  }

  @Test
  void anotherDriverOnTheClassPathGetsItsOwnUrls() throws SQLException {
    String url = Servers.createDatabase().replace("jdbc:", Wrapper.PREFIX) + "&password=hunter2";
    assertThatThrownBy(() -> PostgresStore.open(url))
        .isInstanceOf(BackstopException.class)
        .hasMessageContainingAll("jdbc:test-wrapper:", "class path")
        .hasMessageNotContaining("hunter2");

    Driver wrapper = new Wrapper();
    DriverManager.registerDriver(wrapper);
    try {
      assertOpens(url);
    } finally {
      DriverManager.deregisterDriver(wrapper);
    }
  }

  private static void assertOpens(String url) {
    try (PostgresStore store = PostgresStore.open(url)) {
      assertThat(store.triage().list(Filter.all(), 0, 1).items()).isEmpty();
    }
  }

  /** Like Cloud SQL's, it gives a socket that is connected already. */
  public static final class ToTestServer extends SocketFactory {
    @Override
    public Socket createSocket() throws IOException {
      return new Socket("127.0.0.1", Servers.postgresPort());
    }

    @Override
    public Socket createSocket(String host, int port) throws IOException {
      return createSocket();
    }

    @Override
    public Socket createSocket(String host, int port, InetAddress from, int fromPort)
        throws IOException {
      return createSocket();
    }

    @Override
    public Socket createSocket(InetAddress host, int port) throws IOException {
      return createSocket();
    }

    @Override
    public Socket createSocket(InetAddress host, int port, InetAddress from, int fromPort)
        throws IOException {
      return createSocket();
    }
  }

  /** Like the AWS JDBC wrapper, it has a prefix of its own. */
  public static final class Wrapper extends org.postgresql.Driver {
    static final String PREFIX = "jdbc:test-wrapper:";

    @Override
    public boolean acceptsURL(String url) {
      return url.startsWith(PREFIX);
    }

    @Override
    public Connection connect(String url, Properties properties) throws SQLException {
      return acceptsURL(url) ? super.connect(url.replace(PREFIX, "jdbc:"), properties) : null;
    }
  }
}
