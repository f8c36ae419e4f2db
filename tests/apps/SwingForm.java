// The form in Swing. It answers the line protocol of form_model.py.

import java.awt.*;
import java.awt.event.*;
import java.util.*;
import java.util.List;
import java.util.stream.*;
import javax.swing.*;

public class SwingForm extends JFrame {
    final List<String> events = new ArrayList<>();
    final Map<String, JButton> extra = new HashMap<>();
    final JTextField name = new JTextField(20), comment = new JTextField(12);
    final JTextField email = new JTextField(new LimitedText(), "", 20);
    final JPasswordField password = new JPasswordField();
    final JTextArea notes = new JTextArea(3, 20);
    final JSpinner quantity = new JSpinner(new SpinnerNumberModel(0, 0, 100, 1));
    final JSlider volume = new JSlider(0, 100, 0);
    final JComboBox<String> size = new JComboBox<>(new String[] {"Small", "Medium", "Large"});
    final JList<String> fruit = new JList<>(fruits());
    final JScrollPane fruitView = new JScrollPane(fruit);
    final JCheckBox subscribe = new JCheckBox("Subscribe");
    final JLabel status = new JLabel("Ready");
    final JPanel buttons = new JPanel(), grid = new JPanel(new GridBagLayout());
    JDialog dialog;

    static class LimitedText extends javax.swing.text.PlainDocument {
        public void insertString(int at, String text, javax.swing.text.AttributeSet style)
                throws javax.swing.text.BadLocationException {
            super.insertString(at, text.substring(0, Math.min(text.length(), 30 - getLength())), style);
        }
    }

    static String[] fruits() {
        int rows = Integer.parseInt(System.getenv().getOrDefault("FORM_ROWS", "40"));
        var others = IntStream.rangeClosed(4, rows).mapToObj(number -> "Fruit " + number);
        return Stream.concat(Stream.of("Apple", "Banana", "Cherry"), others).toArray(String[]::new);
    }

    SwingForm() {
        super(System.getenv().getOrDefault("FORM_TITLE", "Order form"));
        setDefaultCloseOperation(EXIT_ON_CLOSE);
        JMenu file = new JMenu("File");
        for (String entry : List.of("Export", "Print")) file.add(entry).addActionListener(e -> record(entry));
        setJMenuBar(new JMenuBar());
        getJMenuBar().add(file);
        var chord = KeyStroke.getKeyStroke("ctrl shift K");
        getRootPane().registerKeyboardAction(e -> record("Chord"), chord, JComponent.WHEN_IN_FOCUSED_WINDOW);
        fruit.setVisibleRowCount(4);
        row("Name", name, name);
        row("Email", email, null);
        row("Password", password, null);
        row("Notes", new JScrollPane(notes), null);
        row("Quantity", quantity, null);
        row("Volume", volume, null);
        row("Size", size, null);
        row("Fruit", fruitView, null);
        row("", subscribe, null);
        for (String label : List.of("Save", "Delete", "Inert", "Review")) buttons.add(button(label));
        buttons.getComponent(1).setEnabled(false);
        buttons.getComponent(0).addMouseListener(new MouseAdapter() {
            public void mousePressed(MouseEvent event) {
                if (event.isPopupTrigger()) record("Right click");
            }
        });
        buttons.setPreferredSize(new Dimension(440, 36));
        add(grid, BorderLayout.NORTH);
        add(buttons);
        add(status, BorderLayout.SOUTH);
        pack();
    }

    void row(String text, JComponent control, JComponent buddy) {
        var place = new GridBagConstraints();
        place.gridy = grid.getComponentCount() / 2;
        place.insets = new Insets(3, 6, 3, 6);
        place.fill = GridBagConstraints.HORIZONTAL;
        JLabel label = new JLabel(text);
        label.setLabelFor(buddy);
        grid.add(label, place);
        place.weightx = 1;
        grid.add(control, place);
    }

    JButton button(String label) {
        JButton button = new JButton(label);
        button.addActionListener(event -> {
            if (label.equals("Inert")) events.add(label);
            else if (label.equals("Review")) review();
            else record(label);
        });
        return button;
    }

    void record(String event) {
        events.add(event);
        status.setText(event + " " + events.size());
    }

    void review() {
        dialog = new JDialog(this, "Review order", true);
        dialog.setLayout(new GridLayout(0, 1));
        JButton close = new JButton("Close");
        close.addActionListener(event -> dialog.dispose());
        comment.setText("");
        for (JComponent part : List.of(new JLabel("Comment"), comment, close)) dialog.add(part);
        dialog.pack();
        dialog.setVisible(true);
        dialog = null;
    }

    void obey(String[] words) {
        if (words[0].equals("insert")) {
            extra.put(words[1], button(words[1]));
            buttons.add(extra.get(words[1]), 0);
        } else if (words[0].equals("remove")) {
            buttons.remove(extra.remove(words[1]));
        }
        if (words.length > 1) {
            buttons.validate();
            buttons.repaint();
        }
        System.out.println(json(state()));
    }

    Map<String, Object> state() {
        Map<String, Object> state = new HashMap<>();
        state.put("focus", null);
        Map.of("name", name, "email", email, "password", password, "notes", notes).forEach((key, field) -> {
            state.put(key, field.getText());
            if (getMostRecentFocusOwner() == field) state.put("focus", key);
        });
        state.put("quantity", quantity.getValue());
        state.put("volume", volume.getValue());
        state.put("size", size.getSelectedItem());
        state.put("fruit", fruit.getSelectedValue());
        state.put("scroll", fruitView.getVerticalScrollBar().getValue());
        state.put("subscribe", subscribe.isSelected());
        state.put("dialog", dialog == null ? null : Map.of("comment", comment.getText()));
        state.put("events", events);
        return state;
    }

    static String json(Object value) {
        if (value instanceof String text)
            return text.chars().mapToObj(unit -> String.format("\\u%04x", unit)).collect(Collectors.joining("", "\"", "\""));
        if (value instanceof List<?> list)
            return list.stream().map(SwingForm::json).collect(Collectors.joining(",", "[", "]"));
        if (value instanceof Map<?, ?> map)
            return map.entrySet().stream().map(e -> json(e.getKey()) + ":" + json(e.getValue())).collect(Collectors.joining(",", "{", "}"));
        return String.valueOf(value);
    }

    public static void main(String[] arguments) throws Exception {
        SwingForm[] form = new SwingForm[1];
        SwingUtilities.invokeAndWait(() -> (form[0] = new SwingForm()).setVisible(true));
        for (Scanner lines = new Scanner(System.in); lines.hasNextLine(); ) {
            String[] words = lines.nextLine().split(" ");
            SwingUtilities.invokeAndWait(() -> form[0].obey(words));
        }
    }
}
