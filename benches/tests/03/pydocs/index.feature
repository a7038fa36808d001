Feature: General index
  Scenario: Jumping to a letter
    Given the user opens the home page
    When the user clicks on "General Index"
    Then the user should be taken to the "Index" page
    When the user selects the letter "Z"
    Then "zipfile" should be present in the index
