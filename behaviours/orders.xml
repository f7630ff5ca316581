<!-- Spoken orders for a robot that runs errands. `told` is 'stop', 'help' or empty; `request` is an errand. -->
<root BTCPP_format="4">

  <!-- Succeeds at once. An order outlasts the operator's stop, and a restart of the brain. -->
  <BehaviorTree ID="TakeOrders">
    <Sequence>
      <RunOnce>
        <Sequence>
          <Script code="told := ''; request := ''; requests := 0; during := ''; resume := false; served := false"/>
          <Keep entries="told;request;requests;during;resume;served"/>
        </Sequence>
      </RunOnce>
      <SubTree ID="HearOrder" _autoremap="true"/>
    </Sequence>
  </BehaviorTree>

  <BehaviorTree ID="HearOrder">
    <Fallback>
      <Heard phrase="stop" _onSuccess="told = 'stop'"/>
      <Heard phrase="go on" _onSuccess="told = ''"/>
      <Sequence>
        <Heard phrase="help" _onSuccess="told = told == 'stop' ? told : 'help'"/>
        <Say text="I am waiting until you tell me to go on." wait="false" _skipIf="told != 'stop'"/>
      </Sequence>
      <Sequence _skipIf="told == 'help'">
        <Fallback>
          <Heard phrase="sugar" _onSuccess="choice := 'sugar'"/>
          <Heard phrase="glasses" _onSuccess="choice := 'glasses'"/>
        </Fallback>
        <SubTree ID="AcceptRequest" _autoremap="true"/>
      </Sequence>
      <Sequence name="called off" _skipIf="told == 'help' || @wanted == ''">
        <Heard phrase="nothing" _onSuccess="request = 'none'; resume = false"/>
        <Want errand="none"/>
        <Say text="All right, I will leave it." wait="false"/>
      </Sequence>
      <Sequence name="another robot is hungry" _skipIf="told != '' || (request != '' &amp;&amp; @wanted != '')">
        <WasTold signal="needs" value="{its_need}"/>
        <Fallback name="one errand answers its reminders too">
          <Inverter><WasTold signal="reminds"/></Inverter>
          <ScriptCondition code="!served"/>
        </Fallback>
        <ScriptCondition code="its_need == 'hunger'"
                         _onSuccess="choice := 'sugar'; resume = @wanted == 'b2'; served = true"/>
        <SubTree ID="AcceptRequest" _autoremap="true"/>
      </Sequence>
      <AlwaysSuccess/>
    </Fallback>
  </BehaviorTree>

  <BehaviorTree ID="AcceptRequest">
    <Sequence>
      <Script code="request = choice == 'sugar' ? 'b1' : 'b2'; requests += 1; told = ''"/>
      <Want errand="{request}" occasion="{requests}"/>
      <Say text="I will fetch that." wait="false" _skipIf="@battery_low"/>
      <Say text="I will fetch that when I have charged." wait="false" _skipIf="!@battery_low"/>
    </Sequence>
  </BehaviorTree>

  <!-- Runs, and so holds up the branches below it, after "stop" and while it asks. Fails otherwise. -->
  <BehaviorTree ID="StandAndListen">
    <ReactiveFallback>
      <Sequence _while="told == 'stop'">
        <ForceSuccess><Say text="I will wait."/></ForceSuccess>
        <Rest/>
      </Sequence>
      <Sequence _while="told == 'help'" _post="told = told == 'help' ? '' : told">
        <Ask question="Shall I bring the sugar, or your glasses?" again="Sugar, glasses, or nothing?"
             choices="sugar;glasses;nothing" answer="{choice}"/>
        <SubTree ID="AcceptRequest" _autoremap="true" _skipIf="choice == 'nothing'"/>
        <AlwaysFailure name="on to the errand"/>
      </Sequence>
      <AlwaysFailure/>
    </ReactiveFallback>
  </BehaviorTree>

  <!-- A request outranks the robot's own decision, until it is delivered and the activity has changed.
       What a robot's request has interrupted is resumed at once. -->
  <BehaviorTree ID="WantWhatWasAskedFor">
    <Sequence>
      <Script code="during = @wanted != '' ? @activity : during;
                    request = during != @activity || (resume &amp;&amp; @wanted == '') ? '' : request;
                    resume = resume &amp;&amp; request != ''"/>
      <ScriptCondition code="request != ''"/>
      <Want errand="{request}" occasion="{requests}"/>
    </Sequence>
  </BehaviorTree>

</root>
