package dev.backstop.service;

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

  Traces(ServiceSettings.Tracing settings) {
    provider = settings.isOn() ? provider(settings) : null;
    observations =
        provider == null ? ObservationRegistry.NOOP : registry(provider.get("dev.backstop"));
  }

  ObservationRegistry observations() {
    return observations;
  }

  private static SdkTracerProvider provider(ServiceSettings.Tracing settings) {
    SdkTracerProviderBuilder provider =
        SdkTracerProvider.builder()
            .addResource(
                Resource.create(
                    Attributes.of(
                        AttributeKey.stringKey("service.name"), settings.serviceNameOrDefault())));
    if (settings.otlpEndpoint() != null) {
      provider.addSpanProcessor(
          BatchSpanProcessor.builder(
                  OtlpHttpSpanExporter.builder().setEndpoint(settings.otlpEndpoint()).build())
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
