package dev.backstop.it.support;

import static org.assertj.core.api.Assertions.assertThat;

import java.sql.Connection;
import java.sql.DriverManager;
import java.util.Map;
import org.apache.kafka.clients.admin.Admin;
import org.junit.jupiter.api.Test;

class ServersTest {
  @Test
  void eachDatabaseIsNew() throws Exception {
    try (Connection one = DriverManager.getConnection(Servers.createDatabase());
        Connection other = DriverManager.getConnection(Servers.createDatabase())) {
      assertThat(one.getCatalog()).isNotEqualTo(other.getCatalog());
      assertThat(one.getMetaData().getURL()).contains(":" + Servers.postgresPort() + "/");
    }
  }

  @Test
  void createdTopicExists() throws Exception {
    String topic = Servers.createTopic(2);
    try (Admin admin = Admin.create(Map.of("bootstrap.servers", Servers.bootstrapServers()))) {
      assertThat(admin.listTopics().names().get()).contains(topic);
    }
  }

  @Test
  void createdQueuesExist() {
    String standard = Servers.createQueue();
    String fifo = Servers.createFifoQueue();
    assertThat(Servers.sqsClient().listQueues().queueUrls()).contains(standard, fifo);
  }
}
