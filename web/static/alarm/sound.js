// Tones and speech, made in the browser.

import { offer } from "./tabs.js";

const NOTE_GAP_S = 0.04;

/** Each note is hertz and seconds. The tunes differ in rhythm as well as pitch. */
const TUNES = {
  hand: { wave: "square", volume: 0.3, notes: [[880, 0.13], [1175, 0.13], [1480, 0.13], [0, 0.08], [1175, 0.13], [1480, 0.3]] },
  other: { wave: "triangle", volume: 0.3, notes: [[660, 0.3], [523, 0.4]] },
  lost: { wave: "sawtooth", volume: 0.2, notes: [[440, 0.25], [330, 0.25], [220, 0.6]] },
  system: { wave: "sine", volume: 0.25, notes: [[523, 0.16], [0, 0.1], [523, 0.16]] },
};

const context = new AudioContext();
let playing = null;

export function play(name) {
  const { wave, volume, notes } = TUNES[name];
  const oscillator = new OscillatorNode(context, { type: wave });
  const envelope = new GainNode(context, { gain: 0 });
  oscillator.connect(envelope).connect(context.destination);
  let at = context.currentTime + 0.02;
  for (const [hertz, seconds] of notes) {
    oscillator.frequency.setValueAtTime(hertz, at);
    envelope.gain.setTargetAtTime(hertz ? volume : 0, at, 0.005);
    envelope.gain.setTargetAtTime(0, at + seconds - NOTE_GAP_S, 0.01);
    at += seconds;
  }
  playing?.stop();
  playing = oscillator;
  oscillator.start();
  oscillator.stop(at + 0.05);
}

/** Other voices would send the words, and so the place of an alert, to the browser's maker. */
const localVoice = () =>
  globalThis.speechSynthesis?.getVoices().find((voice) => voice.localService && voice.lang.startsWith("en"));

export function say(words) {
  const voice = localVoice();
  if (!voice) return;
  speechSynthesis.cancel();
  speechSynthesis.speak(Object.assign(new SpeechSynthesisUtterance(words), { voice }));
}

export function hush() {
  playing?.stop();
  globalThis.speechSynthesis?.cancel();
}

export async function testSound() {
  await context.resume();
  play("hand");
  say("This is a test of the alarm.");
}

const offerSound = () => offer("sound", context.state === "running");

context.addEventListener("statechange", offerSound);
offerSound();
// Asking is what makes the browser load its voices.
localVoice();
// Browsers allow sound only once the person has touched the page.
for (const type of ["click", "keydown"]) addEventListener(type, () => context.resume(), { capture: true });
