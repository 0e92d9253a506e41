extends Node3D
## Space switches between the two fogs.

var _seconds := 0.0

@onready var _label: Label = $Label
@onready var _torch: SpotLight3D = $Torch


func _process(delta: float) -> void:
	_seconds += delta
	_torch.rotation.y = 0.9 + 0.45 * sin(1.5 * _seconds)
	_label.text = "brume" if Brume.is_drawing() else "Godot's fog"


func _unhandled_input(event: InputEvent) -> void:
	if event.is_action_pressed(&"ui_accept"):
		Brume.enabled = not Brume.enabled
