package io.tapline.testing;

import io.tapline.kernel.VectorSupport;
import org.junit.jupiter.api.extension.BeforeAllCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/** Few tests run long enough to reach the vector twins by themselves. JUnit finds this unaided. */
public final class WarmKernels implements BeforeAllCallback {
  @Override
  public void beforeAll(ExtensionContext context) {
    VectorSupport.warmUp();
  }
}
