package io.confluent.kafka.schemaregistry.client.rest.exceptions;

/** Stands in for Confluent's exception of this name, which Maven Central does not have. */
public class RestClientException extends Exception {
  private static final long serialVersionUID = 1;

  private final int status;

  public RestClientException(int status) {
    this.status = status;
  }

  public int getStatus() {
    return status;
  }
}
