package dev.backstop.service;

import dev.backstop.spi.SettingValues;
import io.micrometer.observation.ObservationHandler.FirstMatchingCompositeObservationHandler;
import io.micrometer.observation.ObservationRegistry;
import io.micrometer.tracing.handler.DefaultTracingObservationHandler;
import io.micrometer.tracing.handler.PropagatingReceiverTracingObservationHandler;
import io.micrometer.tracing.handler.PropagatingSenderTracingObservationHandler;
import io.micrometer.tracing.otel.bridge.OtelCurrentTraceContext;
import io.micrometer.tracing.otel.bridge.OtelPropagator;
import io.micrometer.tracing.otel.bridge.OtelTracer;
import io.opentelemetry.api.common.AttributeKey;
import io.opentelemetry.api.common.Attributes;
import io.opentelemetry.api.trace.Span;
import io.opentelemetry.api.trace.SpanContext;
import io.opentelemetry.api.trace.Tracer;
import io.opentelemetry.api.trace.propagation.W3CTraceContextPropagator;
import io.opentelemetry.context.propagation.ContextPropagators;
import io.opentelemetry.exporter.otlp.http.trace.OtlpHttpSpanExporter;
import io.opentelemetry.sdk.resources.Resource;
import io.opentelemetry.sdk.trace.SdkTracerProvider;
import io.opentelemetry.sdk.trace.SdkTracerProviderBuilder;
import io.opentelemetry.sdk.trace.export.BatchSpanProcessor;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Makes each attempt a span of the trace that its message's {@code traceparent} names. */
final class Traces implements AutoCloseable {
  private final @Nullable SdkTracerProvider provider;
  private final ObservationRegistry observations;

  /** Starts the thread that exports spans, if there is an endpoint. */
  static Traces start(SettingValues settings) {
    return new Traces(TracingSection.isOn(settings) ? provider(settings) : null);
  }

  private Traces(@Nullable SdkTracerProvider provider) {
    this.provider = provider;
    observations =
        provider == null ? ObservationRegistry.NOOP : registry(provider.get("dev.backstop"));
  }

  ObservationRegistry observations() {
    return observations;
  }

  private static SdkTracerProvider provider(SettingValues settings) {
    SdkTracerProviderBuilder provider =
        SdkTracerProvider.builder()
            .addResource(
                Resource.create(
                    Attributes.of(
                        AttributeKey.stringKey("service.name"),
                        settings.get(TracingSection.SERVICE_NAME))));
    String endpoint = settings.given(TracingSection.OTLP_ENDPOINT);
    if (endpoint != null) {
      provider.addSpanProcessor(
          BatchSpanProcessor.builder(OtlpHttpSpanExporter.builder().setEndpoint(endpoint).build())
              .build());
    }
    return provider.build();
  }

  private static ObservationRegistry registry(Tracer otel) {
    OtelTracer tracer = new OtelTracer(otel, new OtelCurrentTraceContext(), event -> {});
    OtelPropagator propagator =
        new OtelPropagator(
            ContextPropagators.create(W3CTraceContextPropagator.getInstance()), otel);
    ObservationRegistry registry = ObservationRegistry.create();
    registry
        .observationConfig()
        .observationHandler(
            new FirstMatchingCompositeObservationHandler(
                new PropagatingReceiverTracingObservationHandler<>(tracer, propagator),
                new PropagatingSenderTracingObservationHandler<>(tracer, propagator),
                new DefaultTracingObservationHandler(tracer)));
    return registry;
  }

  /** The ids of this thread's span, for a log line; empty outside a span. */
  static Map<String, String> currentIds() {
    SpanContext span = Span.current().getSpanContext();
    return span.isValid()
        ? Map.of("traceId", span.getTraceId(), "spanId", span.getSpanId())
        : Map.of();
  }

  /** Sends the spans that are still waiting. */
  @Override
  public void close() {
    if (provider != null) {
      provider.close();
    }
  }
}
