package io.tapline.lab.papers;

import java.util.ArrayList;
import java.util.List;

/**
 * Hill and Williamson's room of 3 by 3 by 2.5 metres, with its impulse response by the image
 * method. The paper gives no absorption coefficients; these are usual ones for its materials.
 *
 * @param name what kind of room it is
 * @param walls the share of a sound's energy that a wall absorbs
 * @param floor the same for the floor
 * @param ceiling the same for the ceiling
 */
record Room(String name, double walls, double floor, double ceiling) {
  static final Room CONCRETE = new Room("Concrete cell", 0.02, 0.02, 0.02);
  static final Room OFFICE = new Room("Office", 0.10, 0.37, 0.05);
  static final Room STUDIO = new Room("Studio", 0.37, 0.37, 0.05);

  private static final double[] SIZE = {3, 3, 2.5};
  private static final double[] MICROPHONE = {1, 1.5, 2};
  private static final double[] SPEAKER = {2, 2, 1};
  private static final double SPEED_OF_SOUND = 343;

  /** Every image is positive, so they pile up into an offset that no loudspeaker would give. */
  private static final double HIGH_PASS_HERTZ = 100;

  /** A mirror image of the speaker along one axis: its offset from the microphone, and its gain. */
  private record Image(double offset, double gain) {}

  EchoPath path(int hertz, int taps) {
    double[] response = reflections(hertz, taps);
    double memory = Math.exp(-2 * Math.PI * HIGH_PASS_HERTZ / hertz);
    double offset = 0;
    for (int i = 0; i < taps; i++) {
      response[i] -= offset;
      offset += (1 - memory) * response[i];
    }
    return new EchoPath(name + ", " + hertz + " Hz", response);
  }

  /** The sum of the images, each at its nearest sample. */
  double[] reflections(int hertz, int taps) {
    double reach = SPEED_OF_SOUND * taps / hertz;
    List<Image> across = images(1, walls, walls, reach);
    List<Image> up = images(2, floor, ceiling, reach);
    double[] response = new double[taps];
    for (Image x : images(0, walls, walls, reach)) {
      for (Image y : across) {
        for (Image z : up) {
          double distance = Math.hypot(Math.hypot(x.offset, y.offset), z.offset);
          int delay = (int) Math.round(distance / SPEED_OF_SOUND * hertz);
          if (delay < taps) {
            response[delay] += x.gain * y.gain * z.gain / (4 * Math.PI * distance);
          }
        }
      }
    }
    return response;
  }

  private static List<Image> images(int axis, double near, double far, double reach) {
    List<Image> images = new ArrayList<>();
    int periods = (int) (reach / (2 * SIZE[axis])) + 1;
    for (int period = -periods; period <= periods; period++) {
      for (int mirrored = 0; mirrored <= 1; mirrored++) {
        double place = 2 * period * SIZE[axis] + (1 - 2 * mirrored) * SPEAKER[axis];
        double energy =
            Math.pow(1 - near, Math.abs(period - mirrored)) * Math.pow(1 - far, Math.abs(period));
        images.add(new Image(place - MICROPHONE[axis], Math.sqrt(energy)));
      }
    }
    return images;
  }
}
