/** The rolling MSE, whose window may be too long to keep with its channel. */
package io.tapline.mse;
