//! Tests of what the keys mean, without a window.

use std::time::Duration;

use super::keys::{Key, Modifiers};

use super::Preferences;
use super::actions::{self, Effect};
use super::bindings::Button;
use super::controls::Controls;

const NONE: Modifiers = Modifiers { ctrl: [false; 2], alt: [false; 2] };
const LEFT_CTRL: Modifiers = Modifiers { ctrl: [true, false], ..NONE };
const RIGHT_CTRL: Modifiers = Modifiers { ctrl: [false, true], ..NONE };
const LEFT_ALT: Modifiers = Modifiers { alt: [true, false], ..NONE };

fn button(name: &str) -> Button {
    Button::named(name).unwrap()
}

fn label_of(key: Key) -> Option<String> {
    key.name().map(str::to_owned)
}

fn controls_for(keys: &str) -> (Controls, Vec<String>) {
    let (preferences, problems) = Preferences::parse(&format!(r#"{{ "keys": {{ {keys} }} }}"#));
    (
        Controls::new(&preferences.unwrap(), &[]),
        problems.iter().map(|problem| problem.message().to_owned()).collect(),
    )
}

fn press(controls: &mut Controls, name: &str, modifiers: Modifiers) -> Option<Effect> {
    controls.press(button(name), modifiers, false)
}

#[test]
fn a_press_between_two_frames_counts_once() {
    let mut controls = Controls::new(&Preferences::defaults(), &[]);
    press(&mut controls, "Space", NONE);
    controls.release(button("Space"));
    assert_eq!(
        [
            controls.take_frame(Duration::ZERO, Default::default()).jump,
            controls.take_frame(Duration::ZERO, Default::default()).jump
        ],
        [true, false]
    );
}

#[test]
fn by_default_every_action_has_a_key_and_no_key_has_two_actions() {
    let (preferences, problems) = Preferences::parse(include_str!("settings.json"));
    assert_eq!(problems, []);
    let help = preferences.unwrap().bindings().0.help(label_of, |_| true);
    assert!(actions::all().all(|(action, _)| help.key_for(action) != "(no key)"));
}

#[test]
fn ctrl_with_q_quits_and_does_not_also_change_the_weapon() {
    let (mut controls, _) = controls_for("");
    assert_eq!(press(&mut controls, "Q", LEFT_CTRL), Some(Effect::Quit));
    assert!(!controls.take_frame(Duration::ZERO, Default::default()).next_weapon);
    assert_eq!(press(&mut controls, "W", LEFT_CTRL), Some(Effect::Player));
    assert_eq!(press(&mut controls, "Tab", LEFT_ALT), None);
}

#[test]
fn a_ctrl_key_that_crouches_is_not_a_modifier() {
    let (mut controls, warnings) = controls_for(r#""crouch": ["C", "Left Ctrl"]"#);
    press(&mut controls, "Left Ctrl", LEFT_CTRL);
    assert_eq!(press(&mut controls, "Q", LEFT_CTRL), Some(Effect::Player));
    let input = controls.take_frame(Duration::ZERO, Default::default());
    assert!(input.crouch && input.next_weapon && warnings.is_empty());
    assert_eq!(press(&mut controls, "Q", RIGHT_CTRL), Some(Effect::Quit));
    assert_eq!(controls.bindings.help(label_of, |_| true).key_for("quit"), "Right Ctrl+Q");
}

#[test]
fn a_key_that_the_user_rebinds_loses_its_default_meaning() {
    let (mut controls, warnings) =
        controls_for(r#""jump": "Space", "use": ["F", "Space"], "quit": "alt + X""#);
    assert_eq!(warnings, [r#""Space" is the key for "use", so it does not also mean "jump""#]);
    assert_eq!(press(&mut controls, "F", NONE), Some(Effect::Player));
    press(&mut controls, "Space", NONE);
    let input = controls.take_frame(Duration::ZERO, Default::default());
    assert!(input.r#use && !input.jump);
    let help = controls.bindings.help(label_of, |_| true);
    assert_eq!(["use", "fly", "quit"].map(|action| help.key_for(action)), ["F", "(no key)", "Alt+X"]);
}

#[test]
fn rebinding_takes_a_key_from_its_old_action_and_keeps_the_comments() {
    let text = "// Mine.\n{ \"keys\": { \"jump\": [\"J\", \"K\"] } }";
    let (text, preferences) = Preferences::changed(text, |settings| {
        Preferences::rebind(settings, "use", "J");
        Preferences::rebind(settings, "fire", "Pad A");
    })
    .unwrap();
    assert!(text.starts_with("// Mine.\n"));
    let (bindings, conflicts) = preferences.bindings();
    let buttons = [button("J"), button("K"), Button::Pad("Pad A")];
    assert_eq!(buttons.map(|button| bindings.resolve(button, NONE).unwrap().action), ["use", "jump", "fire"]);
    assert_eq!(conflicts, []);
}

#[test]
fn a_touch_button_keeps_its_action_whatever_the_keys_are() {
    let (mut controls, _) = controls_for(r#""use": [], "jump": "Left Option""#);
    controls.press(Button::Touch("use"), NONE, false);
    press(&mut controls, "Left Alt", LEFT_ALT);
    let input = controls.take_frame(Duration::ZERO, Default::default());
    assert!(input.r#use && input.jump);
}
