/** The speed of {@code replay} beside another program's. */
package io.tapline.bench.replay;
